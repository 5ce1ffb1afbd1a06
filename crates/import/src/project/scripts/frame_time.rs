//! The values in a function that grow with the frame's time.

use std::collections::HashSet;
use std::ops::Range;

use super::code::Code;
use super::lexer::Kind;

/// The members through which the engines give the frame's time.
const MEMBERS: [&str; 5] =
    ["deltaTime", "smoothDeltaTime", "unscaledDeltaTime", "actualDeltaTime", "getDeltaTime"];
/// Vector methods that write their product to their own object, or to an argument.
const SCALERS: [&str; 11] = [
    "multiplyScalar",
    "scaleAndAdd",
    "addScaled",
    "multiply3f",
    "multiply2f",
    "mulScalar",
    "mulSelf",
    "mul",
    "scale",
    "set",
    "copy",
];
/// Vector methods after which nothing is left of the old length.
const OVERWRITERS: [&str; 5] = ["set", "copy", "normalize", "normalizeSelf", "Normalize"];
/// More methods than one expression calls on a vector.
const MAX_CHAINED: usize = 8;
/// What these return does not grow with the time that they are given.
const EASINGS: [&str; 5] = ["lerp", "slerp", "smoothdamp", "movetowards", "pow"];

/// The names whose values are multiples of the frame's time.
#[derive(Clone, Default)]
pub(super) struct FrameTime<'a>(HashSet<&'a str>);

impl<'a> FrameTime<'a> {
    pub(super) fn mark(&mut self, name: &'a str, is_multiple: bool) {
        if is_multiple {
            self.0.insert(name);
        } else {
            self.0.remove(name);
        }
    }

    /// Whether the expression in `range` is multiplied by the frame's time.
    pub(super) fn scales(&self, code: &Code<'a>, range: Range<usize>) -> bool {
        let mut skipped = 0..0;
        code.tokens_of(range).any(|at| {
            let text = code.text(at);
            if skipped.contains(&at) {
                return false;
            } else if text == "/" {
                skipped = code.chain_span(at + 1);
            } else if EASINGS.iter().any(|easing| easing.eq_ignore_ascii_case(text)) {
                skipped = at..code.partner(at + 1);
            }
            if code.before(at, 1) != "." {
                return self.0.contains(text);
            }
            // `forward.x` is not the variable `x`.
            MEMBERS.contains(&text) || self.0.contains(text) && !matches!(text, "x" | "y" | "z")
        })
    }

    /// Takes in what the token at `at` does to a variable.
    pub(super) fn follow(&mut self, code: &Code<'a>, at: usize) {
        let text = code.text(at);
        if matches!(text, "=" | "*=") {
            let is_part =
                code.before(at, 2) == "." && matches!(code.before(at, 1), "x" | "y" | "z");
            let target = code.before(at, if is_part { 3 } else { 1 });
            let target = if code.before(at, 2) == ":" { code.before(at, 3) } else { target };
            let value = at + 1..code.expression_end(at + 1);
            // `timer = timer + dt` is a clock, not a multiple.
            let adds =
                |at: usize| code.text(at) == target && matches!(code.text(at + 1), "+" | "-");
            let scaled = self.scales(code, value.clone()) && !code.tokens_of(value).any(adds);
            if scaled || text == "=" && !is_part {
                self.mark(target, scaled);
            }
        } else if code.before(at, 1) == "." && code.text(at + 1) == "(" {
            let scaled = SCALERS.contains(&text) && self.scales(code, at + 2..code.partner(at + 1));
            if (scaled || OVERWRITERS.contains(&text))
                && let Some(vector) = written_by(code, at)
            {
                self.mark(vector, scaled);
            }
        }
    }
}

/// The vector that the method at `at` writes to.
fn written_by<'a>(code: &Code<'a>, at: usize) -> Option<&'a str> {
    let arguments = code.items(at + 1);
    match code.before(at, 2) {
        // Cocos's static functions write to their first argument, and Galacean's to their last.
        "Vec2" | "Vec3" => code.chain(*arguments.first()?)?.names.pop(),
        "Vector3" => code.chain(*arguments.last()?)?.names.pop(),
        _ => {
            // In `force.set(0, 1, 0).scale(dt)`, each method returns its own object.
            let mut end = at.checked_sub(2)?;
            for _ in 0..MAX_CHAINED {
                if code.text(end) == ")" && code.before(code.partner(end), 1) != "clone" {
                    end = code.partner(end).checked_sub(3)?;
                }
            }
            code.is(end, Kind::Word).then(|| code.text(end))
        }
    }
}
