//! The one list of parameters. Reading, showing, diffing and the JSON Schema all follow it.

use substep_core::{
    Arithmetic, Cap, Clock, Count, Filter, LimitOrder, ManualStep, Overflow, ScaleTarget,
    ScriptDelta, Span, Timer, WhenDisabled,
};

use super::field::Field;
use super::{Parameter, Section};
use crate::{
    Bodies, Combine, Damping, ForceLifetime, Integration, Interpolation, Pacer, PhysicsOrder,
};

macro_rules! parameter {
    (bodies.$field:ident: $type:ty) => {
        parameter!(@ stringify!($field), Bodies, $type,
            |rules| rules.bodies.as_ref().map(|bodies| bodies.$field.show()),
            |rules, value, unit| {
                let field = Field::read(value, unit)?;
                rules.bodies.get_or_insert(Bodies::NEUTRAL).$field = field;
                Some(())
            })
    };
    (frame.$field:ident: $type:ty) => {
        parameter!(stringify!($field), Frame, frame.$field: $type)
    };
    (config.$field:ident: $type:ty) => {
        parameter!(stringify!($field), Parameters, config.$field: $type)
    };
    (@ $name:expr, $section:ident, $type:ty, $get:expr, $set:expr) => {
        Parameter {
            name: $name,
            section: Section::$section,
            words: <$type>::WORDS,
            expects: <$type>::EXPECTS,
            get: $get,
            set: $set,
        }
    };
    ($name:expr, $section:ident, $($path:ident).+: $type:ty) => {
        parameter!(@ $name, $section, $type,
            |rules| Some(rules.$($path).+.show()),
            |rules, value, unit| Field::read(value, unit).map(|field| rules.$($path).+ = field))
    };
}

pub(super) static PARAMETERS: &[Parameter] = &[
    parameter!(config.step: Span),
    parameter!(config.paused: bool),
    parameter!(config.physics_enabled: bool),
    parameter!(config.when_disabled: WhenDisabled),
    parameter!(config.timer: Timer),
    parameter!(config.filter: Filter),
    parameter!("average_frames", Parameters, config.average.frames: u32),
    parameter!("average_expected", Parameters, config.average.expected: Span),
    parameter!("average_warm_up", Parameters, config.average.warm_up: u32),
    parameter!("average_longest", Parameters, config.average.longest: Option<Span>),
    parameter!(config.min_delta: Option<Span>),
    parameter!(config.max_delta: Option<Span>),
    parameter!(config.replace_with: Option<Span>),
    parameter!(config.limit_order: LimitOrder),
    parameter!(config.time_scale: f64),
    parameter!(config.scale_target: ScaleTarget),
    parameter!(config.physics_scale: f64),
    parameter!(config.script_delta: ScriptDelta),
    parameter!(config.count: Count),
    parameter!(config.clock: Clock),
    parameter!(config.arithmetic: Arithmetic),
    parameter!(config.tolerance: f64),
    parameter!(config.max_backlog: Option<Span>),
    parameter!(config.cap: Cap),
    parameter!(config.overflow: Overflow),
    parameter!(config.min_step: Option<Span>),
    parameter!(config.max_step: Option<Span>),
    parameter!(config.empty_step: Option<Span>),
    parameter!(config.manual_step: ManualStep),
    parameter!(frame.physics_order: PhysicsOrder),
    parameter!(frame.interpolation: Interpolation),
    parameter!(frame.pacer: Pacer),
    parameter!(frame.pacer_rate: f64),
    parameter!(bodies.gravity: [f64; 3]),
    parameter!(bodies.damping: Damping),
    parameter!(bodies.integration: Integration),
    parameter!(bodies.force_lifetime: ForceLifetime),
    parameter!(bodies.linear_damping: f64),
    parameter!(bodies.angular_damping: f64),
    parameter!(bodies.allow_sleep: bool),
    parameter!(bodies.sleep_speed: f64),
    parameter!(bodies.sleep_time: f64),
    parameter!(bodies.friction: f64),
    parameter!(bodies.restitution: f64),
    parameter!(bodies.friction_combine: Combine),
    parameter!(bodies.restitution_combine: Combine),
];
