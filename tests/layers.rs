//! Each module uses only those that are declared before it, in `src/lib.rs` and in `src/gui/mod.rs`.
//! Tests may use any module.

use std::fs;
use std::path::{Path, PathBuf};

#[test]
fn no_module_names_one_that_is_declared_after_it() {
    assert_layered("src/lib.rs", "crate::");
}

#[test]
fn no_module_of_the_gui_names_one_that_is_declared_after_it() {
    assert_layered("src/gui/mod.rs", "crate::gui::");
}

/// With the test above, this keeps them from importing a panel, the viewport or the timeline.
#[test]
fn actions_and_requests_are_declared_before_what_is_on_the_screen() {
    let modules = declared_modules(Path::new("src/gui/mod.rs"));
    let place = |name| modules.iter().position(|module| module == name).expect(name);
    for lower in ["action", "action_state", "action_widgets", "focus", "request"] {
        for upper in ["panels", "timeline", "viewport"] {
            assert!(place(lower) < place(upper), "{lower} must be declared before {upper}");
        }
    }
}

#[test]
fn at_most_ten_files_outside_its_folder_name_godot() {
    let mut naming = Vec::new();
    for entry in walkdir::WalkDir::new("src") {
        let path = entry.unwrap().into_path();
        let names_it = || fs::read_to_string(&path).is_ok_and(|text| text.to_lowercase().contains("godot"));
        if !path.starts_with("src/engines/godot") && names_it() {
            naming.push(path);
        }
    }
    assert!((1..=10).contains(&naming.len()), "{naming:#?}");
}

/// Each system's library rounds these in its own way, which changes a run's hash. `libm` has them all.
#[test]
fn nothing_that_makes_a_run_calls_the_systems_maths_library() {
    let functions = "sin cos tan asin acos atan atan2 sin_cos sinh cosh tanh exp exp2 exp_m1 ln ln_1p log log2 \
                     log10 powf hypot cbrt";
    let mut faults = Vec::new();
    for module in ["actor", "cvar", "engines", "game", "mechanics", "physics", "record", "run", "scene"] {
        for (file, _) in files_of(Path::new("src"), module, 1) {
            let code = code_of(&file);
            let spellings = |name| [format!(".{name}("), format!("f32::{name})"), format!("f64::{name})")];
            let calls = functions.split(' ').flat_map(spellings).filter(|call| code.contains(call));
            faults.extend(calls.map(|call| format!("{} has {call}", file.display())));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// Checks the modules that the file `parent` declares. Their full paths begin with `prefix`.
fn assert_layered(parent: &str, prefix: &str) {
    let folder = Path::new(parent).parent().unwrap();
    let modules = declared_modules(Path::new(parent));
    assert!(!modules.is_empty(), "{parent} declares no module");
    let mut faults = Vec::new();
    for (place, module) in modules.iter().enumerate() {
        for (file, depth) in files_of(folder, module, 1) {
            let code = code_of(&file);
            let mut names = names_after(&code, prefix);
            names.extend(names_after(&code, &"super::".repeat(depth)));
            for later in &modules[place + 1..] {
                if names.contains(&later.as_str()) {
                    faults.push(format!("{} names {prefix}{later}", file.display()));
                }
            }
        }
    }
    assert!(faults.is_empty(), "these go against the order in {parent}:\n{}", faults.join("\n"));
}

/// Returns a module's files, each with its depth below the parent. Modules named for tests are left out.
fn files_of(folder: &Path, module: &str, depth: usize) -> Vec<(PathBuf, usize)> {
    if module.ends_with("tests") {
        return Vec::new();
    }
    let path = folder.join(module);
    let mut files = vec![(path.with_extension("rs"), depth), (path.join("mod.rs"), depth)];
    files.retain(|(file, _)| file.is_file());
    if let Ok(entries) = fs::read_dir(&path) {
        for entry in entries {
            let child = entry.unwrap().path();
            let name = child.file_stem().unwrap().to_str().unwrap();
            if name != "mod" {
                files.extend(files_of(&path, name, depth + 1));
            }
        }
    }
    files
}

/// Returns the name in each `mod NAME;` of a file, in order.
fn declared_modules(file: &Path) -> Vec<String> {
    let code = code_of(file);
    let declarations = code.lines().filter(|line| line.starts_with("mod ") || line.starts_with("pub"));
    let names = declarations.filter_map(|line| line.split_once("mod ")?.1.strip_suffix(';'));
    names.map(String::from).collect()
}

/// Reads a file without its comment lines and its test-only items. It relies on rustfmt's indentation.
fn code_of(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    let indent_of = |line: &str| line.len() - line.trim_start().len();
    let mut code = String::new();
    let mut lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    while let Some(line) = lines.next() {
        if line.trim() == "#[cfg(test)]" || line.trim().starts_with("#[cfg(all(test,") {
            // Skip to the last line of the item that the attribute is on.
            lines.find(|next| indent_of(next) == indent_of(line) && next.ends_with([';', '}', ',']));
        } else {
            code.push_str(line);
            code.push('\n');
        }
    }
    code
}

/// Returns the name after `prefix` in each path that begins with it, or the first name of each path in braces.
fn names_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let mut names = Vec::new();
    for (start, _) in code.match_indices(prefix) {
        if code[..start].ends_with("::") {
            continue;
        }
        let rest = &code[start + prefix.len()..];
        if !rest.starts_with('{') {
            names.push(first_word(rest));
            continue;
        }
        let mut depth = 0;
        for (index, letter) in rest.char_indices() {
            match letter {
                '{' => depth += 1,
                '}' if depth == 1 => break,
                '}' => depth -= 1,
                _ => {}
            }
            if depth == 1 && matches!(letter, '{' | ',') {
                names.push(first_word(&rest[index + 1..]));
            }
        }
    }
    names
}

fn first_word(text: &str) -> &str {
    text.trim_start().split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or("")
}
