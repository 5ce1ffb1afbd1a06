//! The folders and files of a game, for the readers of projects and of scenes alike.

mod cocos;
mod file;
mod folder;
mod json;
mod member;
mod path;

pub(crate) use cocos::{cocos_backend, cocos_modules, cocos_settings, cocos_version, has_module};
pub(crate) use file::{File, unquoted, with_line_feeds};
pub(crate) use folder::{Folder, walk};
pub(crate) use json::RESTORE;
pub(crate) use member::{get, get_text, number, vector};
pub(crate) use path::{has_extension, is_foreign, is_named, lowercase_name, parent};
