//! `substep show`.

use serde_json::{Map, json};
use substep_analysis::value_json;
use substep_compat::{Error, Evidence, Parameter, Profile, Section, Setting, Value};

use crate::input::setup::{Loaded, SetupOptions};
use crate::render::{Document, FormatOption, rule};

const EXAMPLES: &str = "Examples:
  substep show unity
  substep show my-cocos-project --from-scripts
  substep show cocos,maxSubSteps=3 --format json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A built-in preset, a preset file or a project, with any settings after commas
    setup: String,
    #[command(flatten)]
    options: SetupOptions,
    #[command(flatten)]
    format: FormatOption,
}

pub(super) fn run(args: &Args) -> Result<(), Error> {
    let loaded = args.options.load(&args.setup)?;
    args.format.print(&document(&loaded), &data(&loaded))
}

fn document(Loaded { setup, project }: &Loaded) -> Document {
    let profile = &setup.profile;
    let engine = profile.engine();
    let version = project.as_ref().and_then(|project| project.version.as_ref());
    let version = version.map_or(String::new(), |version| format!(" {version}"));
    let base = profile.base().filter(|base| *base != setup.name);
    let base = base.map_or(String::new(), |base| format!(", on the preset `{base}`"));
    let mut document = Document::default();
    document.heading(format!("{}: {}{version}{base}", setup.name, engine.name));
    document.list(rule::in_words(profile));
    document.heading("Settings").table(
        &["setting", "value", "from"],
        profile.settings().iter().map(|setting| {
            vec![setting.name.clone(), shown_value(profile, setting), setting.origin.to_string()]
        }),
    );
    for (title, section) in
        [("Stepping", Section::Parameters), ("Frame", Section::Frame), ("Bodies", Section::Bodies)]
    {
        let pairs = parameters(profile, section).map(|(name, value)| format!("{name}={value}"));
        let pairs = pairs.map(|pair| pair.replace(' ', "")).collect::<Vec<_>>().join(" ");
        document.heading(format!("{title} parameters")).list((!pairs.is_empty()).then_some(pairs));
    }
    document
        .heading("Evidence")
        .list(evidence(profile))
        .heading("Notes")
        .list(engine.notes.clone());
    document
}

fn shown_value(profile: &Profile, setting: &Setting) -> String {
    let unit = if setting.value.as_text().is_some() || setting.unit == "steps" {
        ""
    } else {
        &setting.unit
    };
    let given = format!("{} {unit}", setting.value).trim_end().to_owned();
    match profile.effective(setting) {
        effective if effective == setting.value => given,
        effective => format!("{given}, which acts as {effective}"),
    }
}

fn parameters(profile: &Profile, section: Section) -> impl Iterator<Item = (&'static str, Value)> {
    let within = Parameter::all().iter().filter(move |parameter| parameter.section() == section);
    within.filter_map(|parameter| Some((parameter.name(), parameter.get(profile.rules())?)))
}

fn evidence(profile: &Profile) -> Vec<String> {
    let engine = profile.engine();
    let checked = engine.checked.as_ref().map_or(String::new(), |version| format!(" {version}"));
    let basis = |evidence| match evidence {
        Evidence::Recorded => format!("checked against recordings of {}{checked}.", engine.name),
        Evidence::Documented => "checked only against docs, not against a recording.".into(),
        Evidence::Proposed => "a proposal; no released engine behaves so.".into(),
        _ => "not checked against any engine.".into(),
    };
    let bodies = match profile.rules().bodies {
        Some(_) => basis(engine.body_evidence),
        None => "the preset gives stepping only; a scene uses rapier's own rules.".into(),
    };
    let sources = engine.sources.iter().map(|source| format!("Source: {source}"));
    let bases = [format!("Stepping: {}", basis(engine.evidence)), format!("Bodies: {bodies}")];
    bases.into_iter().chain(sources).collect()
}

fn data(Loaded { setup, project }: &Loaded) -> serde_json::Value {
    let profile = &setup.profile;
    let section = |section| -> Map<_, _> {
        parameters(profile, section)
            .map(|(name, value)| (name.into(), value_json(&value)))
            .collect()
    };
    let origins =
        profile.settings().iter().map(|it| (it.name.clone(), it.origin.to_string().into()));
    let assignments = project.iter().flat_map(|project| &project.assignments).map(|found| {
        json!({
            "file": found.file,
            "line": found.line,
            "setting": found.setting,
            "value": found.value.as_ref().map(value_json),
            "applied": found.applied,
        })
    });
    json!({
        "name": setup.name,
        "preset": profile.base(),
        "engine": profile.engine().name,
        "version": project.as_ref().and_then(|project| project.version.as_ref()),
        "evidence": profile.engine().evidence.to_string(),
        "rule": rule::in_words(profile),
        "settings": settings(profile),
        "origins": origins.collect::<Map<_, _>>(),
        "parameters": section(Section::Parameters),
        "frame": section(Section::Frame),
        "bodies": profile.rules().bodies.map(|_| section(Section::Bodies)),
        "steps_in_longest_frame": profile.config().steps_in_longest_frame(),
        "assignments": assignments.collect::<Vec<_>>(),
    })
}

pub(super) fn settings(profile: &Profile) -> Map<String, serde_json::Value> {
    profile.settings().iter().map(|it| (it.name.clone(), value_json(&it.value))).collect()
}
