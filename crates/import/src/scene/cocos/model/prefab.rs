//! The prefab that the editor makes of a model, which no project commits. A scene mounts colliders
//! on its nodes by their ids, so the nodes and their ids are made again here.

use base64::Engine;
use serde_json::{Value as Json, json};
use substep_base::Error;
use uuid::Uuid;

use super::file::damaged;
use crate::scene::cocos::pose::Local;

/// The editor makes a node's id by hashing its path within this.
const NAMESPACE: Uuid = uuid::uuid!("8fa06a75-f07a-44d4-82cf-d08c3c986599");
const MAX_NODES: usize = 50_000;
/// It bounds the depth too, so a node that contains itself ends here.
const MAX_PATH_BYTES: usize = 4096;

/// A model's nodes, which refer to each other by their index.
pub(super) struct Hierarchy {
    pub(super) nodes: Vec<Node>,
    /// Those that have no parent.
    pub(super) top: Vec<usize>,
}

pub(super) struct Node {
    pub(super) name: String,
    pub(super) local: Local,
    pub(super) children: Vec<usize>,
}

impl Hierarchy {
    /// The objects of a prefab whose root is called `name`. With `promote`, a lone top node becomes
    /// that root, and is not its child.
    pub(super) fn into_prefab(self, name: &str, promote: bool) -> Result<Json, Error> {
        let find = |index: usize| {
            self.nodes.get(index).ok_or_else(|| damaged("model", format!("it has no node {index}")))
        };
        let (local, children) = match self.top[..] {
            [only] if promote => (find(only)?.local, find(only)?.children.clone()),
            _ => (Local::NONE, self.top.clone()),
        };
        let root = Node { name: name.into(), local, children };
        let mut objects = vec![json!({ "__type__": "cc.Prefab", "data": link(1) })];
        // Each step of a path is a name, and the node's place among its siblings.
        let mut queue = vec![(&root, format!("{name}0"))];
        let mut next = 0;
        while let Some((node, path)) = queue.get(next).cloned() {
            let first_child = queue.len();
            for (place, &index) in node.children.iter().enumerate() {
                let child = find(index)?;
                let length = path.len() + child.name.len();
                if queue.len() == MAX_NODES || length > MAX_PATH_BYTES {
                    let cause = format!("its nodes form a loop, or there are over {MAX_NODES}");
                    return Err(damaged("model", cause));
                }
                queue.push((child, format!("{path}/{}{place}", child.name)));
            }
            // Each node takes two objects, after the first of the file.
            let children: Vec<_> = (first_child..queue.len()).map(|at| link(1 + 2 * at)).collect();
            objects.push(json!({
                "__type__": "cc.Node",
                "_name": node.name,
                "_lpos": node.local.position.to_array(),
                "_lrot": node.local.rotation.to_array(),
                "_lscale": node.local.scale.to_array(),
                "_children": children,
                "_prefab": link(2 + 2 * next),
            }));
            objects.push(json!({ "__type__": "cc.PrefabInfo", "fileId": file_id(&path) }));
            next += 1;
        }
        Ok(objects.into())
    }
}

fn link(index: usize) -> Json {
    json!({ "__id__": index })
}

/// A UUID in the editor's short form: its first byte in hex, and the rest in base64.
fn file_id(path: &str) -> String {
    let [first, rest @ ..] = Uuid::new_v5(&NAMESPACE, path.as_bytes()).into_bytes();
    format!("{first:02x}{}", base64::prelude::BASE64_STANDARD.encode(rest))
}
