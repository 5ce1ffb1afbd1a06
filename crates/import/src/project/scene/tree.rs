//! A scene's nodes, with its prefab instances expanded as the engine expands them.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use substep_compat::Error;

use super::document::Document;
use super::item::{Item, Object};
use crate::files::{get, get_text};
use crate::project::cocos::assets::Assets;

/// Counting those within prefabs.
const MAX_DEPTH: usize = 256;
const MAX_ITEMS: usize = 2_000_000;

pub(super) struct Node {
    pub(super) item: Item,
    pub(super) children: Vec<Node>,
    /// Only those that concern physics.
    pub(super) components: Vec<Component>,
    /// What of it is not here, since its prefab is not.
    pub(super) gaps: Vec<&'static str>,
    /// Its `fileId` in its prefab.
    id: String,
    /// That of the instance whose root it is.
    instance: Option<String>,
}

pub(super) struct Component {
    pub(super) item: Item,
    id: String,
    pub(super) removed: bool,
}

/// Whether the class is one of the engine's 3D or 2D physics components.
pub(super) fn is_physics(class: &str) -> bool {
    let marks =
        ["rigidbody", "collider", "constraint", "joint", "constantforce", "charactercontroller"];
    let class = class.to_ascii_lowercase();
    class.starts_with("cc.") && marks.iter().any(|mark| class.contains(mark))
}

pub(super) struct Builder<'a> {
    assets: &'a Assets,
    prefabs: HashMap<String, Option<Object>>,
    items: usize,
    /// The components that were reached, by their file's address and their index.
    reached: HashSet<(*const Document, usize)>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(assets: &'a Assets) -> Self {
        Self { assets, prefabs: HashMap::new(), items: 0, reached: HashSet::new() }
    }

    /// The physics components of `document` that belong to none of the nodes that were built.
    pub(super) fn strays<'d>(&self, document: &'d Document) -> Vec<&'d str> {
        let unreached = (0..document.len()).filter(|at| !self.reached.contains(&(document, *at)));
        unreached.map(|at| document.class(at)).filter(|class| is_physics(class)).collect()
    }

    pub(super) fn node(&mut self, object: &Object, depth: usize) -> Result<Node, Error> {
        if depth > MAX_DEPTH {
            let cause = format!("a node or prefab contains itself, or lies over {MAX_DEPTH} deep");
            return Err(object.error(&cause));
        }
        let info = object.link("_prefab")?;
        let instance = info.as_ref().map(|info| info.link("instance")).transpose()?.flatten();
        let (Some(info), Some(instance)) = (&info, instance) else {
            return self.plain(object, file_id(info.as_ref()), depth);
        };
        let uuid =
            get(info.json(), "asset").and_then(|it| get_text(it, "__uuid__")).unwrap_or_default();
        let mut node = match self.prefab(uuid)? {
            Some(root) => self.node(&root, depth + 1)?,
            None => {
                let mut node = self.plain(object, file_id(Some(info)), depth)?;
                node.gaps.push(match uuid.contains('@') {
                    true => "the inside of an imported model",
                    false => "a prefab that is not among the assets",
                });
                node
            }
        };
        self.customise(&mut node, &instance, depth)?;
        node.instance = Some(file_id(Some(&instance)));
        Ok(node)
    }

    fn plain(&mut self, object: &Object, id: String, depth: usize) -> Result<Node, Error> {
        let components = self.components(object, "_components")?;
        let children = self.nodes(object, "_children", depth)?;
        let item = Item::new(object.clone());
        Ok(Node { item, children, components, gaps: Vec::new(), id, instance: None })
    }

    /// The objects in the list `key`. Prefabs within prefabs multiply them, so they are counted.
    fn list(&mut self, owner: &Object, key: &str) -> Result<Vec<Object>, Error> {
        let objects = owner.links(key)?;
        self.items += objects.len();
        if self.items > MAX_ITEMS {
            let cause = format!(
                "the scene is over the limit of {MAX_ITEMS} nodes, components and overrides"
            );
            return Err(Error::new(cause).with_help("keep the bodies that matter"));
        }
        Ok(objects)
    }

    fn nodes(&mut self, owner: &Object, key: &str, depth: usize) -> Result<Vec<Node>, Error> {
        let mut nodes = Vec::new();
        for child in self.list(owner, key)? {
            nodes.push(self.node(&child, depth + 1)?);
        }
        Ok(nodes)
    }

    fn components(&mut self, owner: &Object, key: &str) -> Result<Vec<Component>, Error> {
        let objects = self.list(owner, key)?.into_iter().filter(|it| is_physics(it.class()));
        let component = |object: Object| {
            self.reached.insert((Rc::as_ptr(&object.0), object.1));
            let id = file_id(object.link("__prefab")?.as_ref());
            Ok(Component { item: Item::new(object), id, removed: false })
        };
        objects.map(component).collect()
    }

    /// The root of the prefab `uuid`, if it is there.
    fn prefab(&mut self, uuid: &str) -> Result<Option<Object>, Error> {
        if !self.prefabs.contains_key(uuid) {
            let document = self.assets.open(uuid)?.map(Document::new).transpose()?.map(Rc::new);
            let root = document.map(|it| it.root().map(|root| Object(it, root))).transpose()?;
            self.prefabs.insert(uuid.to_owned(), root);
        }
        Ok(self.prefabs[uuid].clone())
    }

    /// Makes the changes that `instance` holds, in the engine's order.
    fn customise(&mut self, root: &mut Node, instance: &Object, depth: usize) -> Result<(), Error> {
        let mut targets = Targets::new();
        index(root, &mut Vec::new(), "", &mut targets);
        let target = |info: Option<Object>| targets.get(&info?.texts("localID").join("\n"));
        let mut lost = false;
        for mounted in self.list(instance, "mountedChildren")? {
            let nodes = self.nodes(&mounted, "nodes", depth)?;
            match target(mounted.link("targetInfo")?) {
                Some((path, None)) => descend(root, path).children.extend(nodes),
                _ => lost |= nodes.iter().any(has_physics),
            }
        }
        for removed in self.list(instance, "removedComponents")? {
            if let Some((path, Some(component))) = target(Some(removed)) {
                descend(root, path).components[*component].removed = true;
            }
        }
        for mounted in self.list(instance, "mountedComponents")? {
            let components = self.components(&mounted, "components")?;
            match target(mounted.link("targetInfo")?) {
                Some((path, None)) => descend(root, path).components.extend(components),
                _ => lost |= !components.is_empty(),
            }
        }
        for change in self.list(instance, "propertyOverrides")? {
            let Some((path, component)) = target(change.link("targetInfo")?) else { continue };
            let node = descend(root, path);
            let item = match component {
                Some(component) => &mut node.components[*component].item,
                None => &mut node.item,
            };
            item.overrides.push(change);
        }
        root.gaps.extend(lost.then_some("physics that is mounted on a missing node"));
        Ok(())
    }
}

/// By the ids that lead to it: the children that lead to a node, and which of its components.
type Targets = HashMap<String, (Vec<usize>, Option<usize>)>;

fn index(node: &Node, path: &mut Vec<usize>, prefix: &str, targets: &mut Targets) {
    let nested = node.instance.as_ref().filter(|_| !path.is_empty());
    let prefix = nested.map_or(prefix.to_owned(), |instance| format!("{prefix}{instance}\n"));
    let components = node.components.iter().enumerate().map(|(at, it)| (&it.id, Some(at)));
    for (id, component) in components.chain([(&node.id, None)]).filter(|(id, _)| !id.is_empty()) {
        targets.insert(format!("{prefix}{id}"), (path.clone(), component));
    }
    for (at, child) in node.children.iter().enumerate() {
        path.push(at);
        index(child, path, &prefix, targets);
        path.pop();
    }
}

fn descend<'n>(root: &'n mut Node, path: &[usize]) -> &'n mut Node {
    path.iter().fold(root, |node, at| &mut node.children[*at])
}

pub(super) fn has_physics(node: &Node) -> bool {
    node.components.iter().any(|it| !it.removed) || node.children.iter().any(has_physics)
}

fn file_id(info: Option<&Object>) -> String {
    info.and_then(|info| get_text(info.json(), "fileId")).unwrap_or_default().to_owned()
}
