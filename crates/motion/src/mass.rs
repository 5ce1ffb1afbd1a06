//! Works out a body's inertia and centre of mass from its shapes.

use std::f32::consts::PI;

use glam::{Mat3, Quat, Vec3};

use crate::{Bodies, CenterOfMass, Form, Inertia};

/// A mass and how it is spread, in a body's own axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mass {
    /// Kilograms.
    pub mass: f32,
    /// The centre of mass.
    pub center: Vec3,
    /// The inertia tensor about that centre.
    pub inertia: Mat3,
}

/// One solid collider of a body, in the body's own axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    /// The kind of its shape.
    pub form: Form,
    /// Its origin.
    pub offset: Vec3,
    /// Its rotation.
    pub rotation: Quat,
    /// The middle of its bounding box, in the shape's own axes.
    pub middle: Vec3,
    /// Half the edges of that box.
    pub half_size: Vec3,
    /// The true mass properties of the shape. Only the ratios between the parts' masses count.
    pub exact: Mass,
}

impl Part {
    /// A part of even density that is centred on `offset`, for a host that cannot give the exact
    /// mass properties. A hull or a mesh counts as its bounding box.
    pub fn primitive(form: Form, half_size: Vec3, offset: Vec3, rotation: Quat) -> Self {
        let (radius, half_height) = (half_size.x, half_size.y);
        let (r2, disc) = (radius * radius, PI * radius * radius);
        let round = |across: f32, along: f32| Vec3::new(across, along, across);
        let rod = |half: f32| round(r2 / 4.0 + half * half / 3.0, r2 / 2.0);
        let ball_volume = disc * radius * 4.0 / 3.0;
        let (mass, moments) = match form {
            Form::Ball => (ball_volume, Vec3::splat(0.4 * r2)),
            Form::Cylinder => (disc * 2.0 * half_height, rod(half_height)),
            Form::Cone => {
                let across = 0.15 * (r2 + half_height * half_height);
                (disc * half_height * 2.0 / 3.0, round(across, 0.3 * r2))
            }
            Form::Capsule => {
                let half = half_height - radius;
                let caps = round(0.4 * r2 + half * half + 0.75 * half * radius, 0.4 * r2);
                let rod_volume = disc * 2.0 * half;
                let volume = rod_volume + ball_volume;
                (volume, (rod(half) * rod_volume + caps * ball_volume) / volume)
            }
            Form::Box | Form::Hull | Form::Mesh | Form::Plane => {
                (8.0 * half_size.element_product(), box_moments(half_size))
            }
        };
        let sunk = if form == Form::Cone { half_height / 2.0 } else { 0.0 };
        let center = offset - rotation * Vec3::Y * sunk;
        let exact = Mass { mass, center, inertia: turned(moments * mass, rotation) };
        Self { form, offset, rotation, middle: Vec3::ZERO, half_size, exact }
    }

    /// The corners of a box around the part, grown by `padding`, in axes turned by `frame`.
    fn bounds(&self, padding: f32, frame: Quat) -> [Vec3; 2] {
        let middle = frame * (self.offset + self.rotation * self.middle);
        let half = self.half_size + padding;
        let reach = match self.form {
            Form::Ball => half,
            _ => Mat3::from_quat(frame * self.rotation).abs() * half,
        };
        [middle - reach, middle + reach]
    }
}

impl Bodies {
    /// The engine's mass properties for a body of `mass` kilograms, with these colliders in the order
    /// in which they were added, and made at `rotation`. `None` where the engine has no rule for it.
    pub fn mass_of(&self, mass: f32, parts: &[Part], rotation: Quat) -> Option<Mass> {
        let weighed = parts.iter().any(|part| part.exact.mass > 0.0);
        let is_hollow = !parts.iter().any(|part| part.form.is_solid());
        if let Some(inverse) = self.first_step_inverse_inertia().filter(|_| is_hollow) {
            return Some(Mass { mass, center: Vec3::ZERO, inertia: inverse.inverse() })
                .filter(|found| found.inertia.is_finite());
        }
        if !weighed {
            return None;
        }
        let exact = self.exact_mass(parts);
        let per_kilogram = match (self.inertia.inertia, parts) {
            (Inertia::Exact, _) => exact.inertia,
            (Inertia::WorldBox, _) => self.box_inertia(parts, rotation),
            (Inertia::BoundingBox | Inertia::FirstShapesBox, [only])
                if only.offset == Vec3::ZERO =>
            {
                self.lone_inertia(only)
            }
            (Inertia::BoundingBox, _) => self.box_inertia(parts, Quat::IDENTITY),
            (Inertia::FirstShapesBox, _) => {
                let counted = if parts[0].offset == Vec3::ZERO { 2 } else { 1 };
                self.box_inertia(&parts[..counted], Quat::IDENTITY)
            }
        };
        let found = Mass { mass, center: exact.center, inertia: per_kilogram * mass };
        Some(found).filter(|found| found.inertia.is_finite())
    }

    /// The parts as one kilogram, about the engine's centre of mass.
    fn exact_mass(&self, parts: &[Part]) -> Mass {
        let total: f32 = parts.iter().map(|part| part.exact.mass).sum();
        let center = match self.inertia.center_of_mass {
            CenterOfMass::Origin => Vec3::ZERO,
            CenterOfMass::Colliders => {
                parts.iter().map(|part| part.exact.center * (part.exact.mass / total)).sum()
            }
        };
        let about_center = |part: &Part| {
            let arm = part.exact.center - center;
            let outer = Mat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
            let shift = Mat3::from_diagonal(Vec3::splat(arm.length_squared())) - outer;
            // In a plane a ball is a disc, with `m r² / 2` in place of `2 m r² / 5`.
            let flattened = if self.planar && part.form == Form::Ball { 1.25 } else { 1.0 };
            part.exact.inertia * flattened + shift * part.exact.mass
        };
        Mass { mass: 1.0, center, inertia: parts.iter().map(about_center).sum::<Mat3>() / total }
    }

    fn lone_inertia(&self, part: &Part) -> Mat3 {
        match part.form {
            Form::Ball | Form::Box | Form::Cylinder => part.exact.inertia / part.exact.mass,
            Form::Capsule | Form::Cone | Form::Hull | Form::Mesh | Form::Plane => {
                turned(box_moments(part.half_size + self.padding(part.form)), part.rotation)
            }
        }
    }

    fn box_inertia(&self, parts: &[Part], frame: Quat) -> Mat3 {
        let mut bounds = [Vec3::INFINITY, Vec3::NEG_INFINITY];
        for part in parts {
            // Bullet counts a shape's margin once more when the shape stands alone.
            let padding = (self.padding(part.form) - self.contacts.margin_of(part.form)).max(0.0);
            let [least, most] = part.bounds(padding, frame);
            bounds = [bounds[0].min(least), bounds[1].max(most)];
        }
        Mat3::from_diagonal(box_moments((bounds[1] - bounds[0]) / 2.0))
    }

    fn padding(&self, form: Form) -> f32 {
        let padding = match form {
            Form::Capsule => self.inertia.capsule_padding,
            Form::Cone => self.inertia.cone_padding,
            Form::Hull => self.inertia.hull_padding,
            Form::Ball | Form::Box | Form::Cylinder | Form::Mesh | Form::Plane => 0.0,
        };
        padding as f32
    }
}

/// The moments of inertia of a box of one kilogram.
fn box_moments(half_size: Vec3) -> Vec3 {
    let Vec3 { x, y, z } = half_size * half_size;
    Vec3::new(y + z, x + z, x + y) / 3.0
}

/// The tensor with these moments about axes that are turned by `rotation`.
fn turned(moments: Vec3, rotation: Quat) -> Mat3 {
    let axes = Mat3::from_quat(rotation);
    axes * Mat3::from_diagonal(moments) * axes.transpose()
}
