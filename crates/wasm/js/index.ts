export { init, type WasmSource } from "./init.js";
export { Recorder, type Recording, type RecordedEvent } from "./recorder.js";
export {
  presets,
  Stepper,
  type Control,
  type Frame,
  type Settings,
  type Value,
} from "./stepper.js";
export type { Options, Physics } from "./driver.js";
