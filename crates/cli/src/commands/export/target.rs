//! What `loadScene` cannot build in each engine.

use substep_base::one_line;
use substep_compat::Bodies;
use substep_model::{Body, BodyKind, Collider, Freedom, Joint, JointKind, Scene};

/// An engine that `loadScene` builds in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Target {
    Galacean,
    #[value(name = "playcanvas")]
    PlayCanvas,
}

impl Target {
    /// The lines that `loadScene` gives for shapes and joints. Its tests hold the two together.
    pub(super) fn lacks(self, scene: &Scene, old: &Bodies) -> Vec<String> {
        let lack = |kind: &str, noun: &str, own: Option<String>| {
            let never_acted = match kind {
                "capsule" => !old.has_capsules,
                "simplex" => !old.has_simplexes,
                "configurable" => !old.has_configurable_joints,
                _ => false,
            };
            match never_acted {
                true => Some(format!("the old backend has no {kind} {noun}, so it is left out")),
                false => Some(format!("{self:?} has no {}", own?)),
            }
        };
        let shapes = scene.bodies.iter().flat_map(|body| {
            let of = move |it: &Collider| lack(it.shape.name(), "shape", self.of_shape(body, it));
            body.colliders.iter().map(move |collider| (&body.name, of(collider)))
        });
        let of = |joint: &Joint| lack(joint.kind.name(), "joint", self.of_joint(joint));
        let joints = scene.joints.iter().map(|joint| (&joint.body, of(joint)));
        let line = |(body, lack): (&String, Option<String>)| {
            Some(format!("`{}`: {}", one_line(body), lack?))
        };
        let mut lines: Vec<String> = shapes.chain(joints).filter_map(line).collect();
        lines.dedup();
        lines
    }

    /// A shape that is not named here is one that `loadScene` cannot build.
    fn of_shape(self, body: &Body, collider: &Collider) -> Option<String> {
        let name = collider.shape.name();
        let outcome = match (self, name) {
            (_, "ball" | "box" | "capsule") => return None,
            (Self::Galacean, "plane") if body.kind != BodyKind::Dynamic => return None,
            (Self::Galacean, "plane") => {
                return Some("plane on a dynamic body; it is left out".into());
            }
            (Self::Galacean, "cylinder" | "cone" | "convex" | "simplex") => {
                "its bounding box stands in"
            }
            (Self::PlayCanvas, "cylinder" | "cone" | "convex" | "simplex" | "mesh" | "terrain") => {
                return None;
            }
            (Self::PlayCanvas, "plane") => "a box 400 m across stands in",
            _ => "it is left out",
        };
        Some(format!("{name} shape; {outcome}"))
    }

    fn of_joint(self, joint: &Joint) -> Option<String> {
        let has_motor = joint.freedoms().as_flattened().iter().any(|axis| axis.motor.is_some());
        let [linear, [_, across @ ..]] = joint.freedoms();
        // `loadScene` builds a hinge or a fixed joint for a configurable one that amounts to that.
        if linear.iter().chain(&across).all(|axis| axis.limits == Freedom::LOCKED.limits) {
            return None;
        }
        let what = match (self, joint.kind) {
            (Self::PlayCanvas, JointKind::Point) => return None,
            (Self::Galacean, JointKind::Point) => {
                return Some("point joint; a stiff spring stands in".into());
            }
            (Self::PlayCanvas, JointKind::Configurable) if !has_motor => return None,
            (Self::PlayCanvas, JointKind::Configurable) => "motor on a configurable",
            (_, other) => other.name(),
        };
        Some(format!("{what} joint; it is left out"))
    }
}
