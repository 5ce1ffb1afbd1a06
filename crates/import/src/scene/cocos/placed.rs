//! The active nodes that have physics, at their places in the world.

use substep_base::{Error, one_line};

use super::class::{Class, Dimension};
use super::item::Item;
use super::output::Output;
use super::pose::{Local, Pose};
use super::tree::{Component, Node};

pub(super) struct Placed<'a> {
    /// Other nodes may have the same.
    pub(super) name: String,
    pub(super) node: &'a Item,
    pub(super) pose: Pose,
    /// Those that are enabled, in the node's order.
    pub(super) components: Vec<&'a Component>,
}

impl Placed<'_> {
    pub(super) fn component(&self, class: Class) -> Option<&Item> {
        self.components.iter().find(|it| it.class == class).map(|it| &it.item)
    }
}

pub(super) fn active_nodes<'a>(
    root: &'a Node,
    output: &mut Output,
) -> Result<Vec<Placed<'a>>, Error> {
    let mut placed = Vec::new();
    let top = &root.item.object;
    if top.document.is_from_2x() && top.class() == "cc.Scene" {
        // The top of a 2.x scene stores the editor's zoom, and is marked as inactive.
        for child in &root.children {
            visit(child, &Pose::WORLD, &mut placed, output)?;
        }
    } else {
        visit(root, &Pose::WORLD, &mut placed, output)?;
    }
    Ok(placed)
}

fn visit<'a>(
    node: &'a Node,
    parent: &Pose,
    placed: &mut Vec<Placed<'a>>,
    output: &mut Output,
) -> Result<(), Error> {
    let shown = node.stand_in.as_ref().unwrap_or(&node.item);
    let name = name_of(shown);
    if !shown.flag("_active", true)? {
        if node.has_physics() {
            output.note("an inactive node", &name);
        }
        return Ok(());
    }
    node.gaps.iter().for_each(|gap| output.omit(gap, &name));
    let local = if shown.object.document.is_from_2x() {
        Local { scale: Local::read_2x(&node.item)?.scale, ..Local::read_2x(shown)? }
    } else {
        Local::read(shown)?
    };
    let pose = parent.child(local);
    if !pose.is_finite() {
        return Err(shown.object.error("the node's transform overflows"));
    }
    let mut components = Vec::new();
    for component in node.components.iter().filter(|it| !it.removed) {
        if component.item.flag("_enabled", true)? {
            components.push(component);
        } else {
            output.note(&format!("a disabled {}", component.item.object.class()), &name);
        }
    }
    if !components.is_empty() {
        placed.push(Placed { name, node: &node.item, pose, components });
    }
    node.children.iter().try_for_each(|child| visit(child, &pose, placed, output))
}

fn name_of(item: &Item) -> String {
    let name =
        item.member("_name").map(|(name, _)| name.as_str().map_or(name.to_string(), one_line));
    name.filter(|name| !name.trim().is_empty()).unwrap_or_else(|| "unnamed".into())
}

/// 2D and 3D bodies live in worlds of their own. This keeps the one with more components.
pub(super) fn keep_one_dimension(nodes: &mut Vec<Placed<'_>>, output: &mut Output) -> Dimension {
    let count = |dimension| {
        let components = nodes.iter().flat_map(|node| &node.components);
        components.filter(|it| it.class.dimension() == dimension).count()
    };
    let (kept, other) = if count(Dimension::Two) > count(Dimension::Three) {
        (Dimension::Two, "3D physics in a mostly 2D scene")
    } else {
        (Dimension::Three, "2D physics in a mostly 3D scene")
    };
    nodes.retain_mut(|node| {
        let before = node.components.len();
        node.components.retain(|it| it.class.dimension() == kept);
        if node.components.len() < before {
            output.omit(other, &node.name);
        }
        !node.components.is_empty()
    });
    kept
}
