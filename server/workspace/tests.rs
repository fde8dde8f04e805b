use std::fs;

use tempfile::TempDir;

use super::*;

fn project(files: &[(&str, &str)]) -> (TempDir, Workspace) {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let workspace = Workspace::new(vec![folder.path().to_owned()], None);
    (folder, workspace)
}

#[test]
fn paths_from_other_machines_map_by_their_longest_unambiguous_tail() {
    let names = ["main.c", "lib/main.c", "lib/util.c", "app/util.c", "app/config.h", "app/ui/view.c"];
    let (folder, workspace) = project(&names.map(|name| (name, "")));
    for (path, directory, expected) in [
        ("lib/util.c", None, Some("lib/util.c")),
        ("util.c", Some("app"), Some("app/util.c")),
        ("util.c", Some("/builds/acme/lib"), Some("lib/util.c")),
        ("../app/util.c", Some("/builds/acme/out"), Some("app/util.c")),
        ("../../app/ui/view.c", None, Some("app/ui/view.c")),
        (r"D:\a\acme\acme\lib\main.c", None, Some("lib/main.c")),
        (r"\\host.example.org\share\app\util.c", None, Some("app/util.c")),
        ("/builds/acme/main.c", None, Some("main.c")),
        ("/cache/f00d/execroot/_main/lib/util.c", None, Some("lib/util.c")),
        ("/proc/self/cwd/lib/util.c", None, Some("lib/util.c")),
        ("util.c", None, None),
        ("/builds/acme/other/util.c", None, None),
        ("/usr/include/acme-sdk/config.h", None, None),
        ("lib", None, None),
        ("", Some("lib/util.c"), None),
    ] {
        let expected = expected.map(|name| folder.path().join(name));
        assert_eq!(workspace.resolve(path, directory), expected, "{path} in {directory:?}");
    }
}

#[test]
fn a_path_that_is_where_the_log_says_needs_no_walk() {
    let (folder, workspace) = project(&[("src/a.c", "")]);
    assert_eq!(workspace.resolve("src/a.c", None), Some(folder.path().join("src/a.c")));
    assert!(workspace.index.get().is_none());
}

#[test]
fn nested_roots_make_nothing_ambiguous() {
    let (folder, _) = project(&[("sub/src/a.c", "")]);
    let workspace = Workspace::new(vec![folder.path().join("sub"), folder.path().into()], None);
    assert_eq!(workspace.resolve("/ci/src/a.c", None), Some(folder.path().join("sub/src/a.c")));
}

#[cfg(unix)]
#[test]
fn pipes_are_neither_sources_nor_build_files() {
    let (folder, workspace) = project(&[("sub/Makefile", "include ../a.c\nall:\n")]);
    let pipes = ["a.c", "Makefile"].map(|name| folder.path().join(name));
    assert!(std::process::Command::new("mkfifo").args(pipes).status().unwrap().success());
    assert_eq!(workspace.resolve("a.c", None), None);
    assert!(workspace.targets("make", None).is_empty());
    assert_eq!(workspace.targets("make", Some("sub")), ["all"]);
}

#[test]
fn make_targets_come_from_rules_and_includes() {
    let makefile = "CC := gcc\nURL = http://example.org\n.PHONY: lint\ninclude more.mk Makefile\n\
        all \\\n  docs: app # note: this\n\techo a: b\n%.o: %.c\n$(OUT): a.o\n\
        define T\nhidden:\nendef\n$(info note: x)\n";
    let (_folder, workspace) =
        project(&[("Makefile", makefile), ("more.mk", "install:: all\r\n"), ("lib/Makefile", "x:")]);
    assert_eq!(workspace.targets("make", None), ["all", "docs", "install", "lint"]);
    assert_eq!(workspace.targets("make", Some("/builds/acme")), ["all", "docs", "install", "lint"]);
    assert_eq!(workspace.targets("make", Some("/builds/acme/lib")), ["x"]);
}

#[test]
fn other_tools_have_their_names_read() {
    let (_folder, workspace) = project(&[
        ("build/build.ninja", "rule cc\nbuild a$ b.o | c.d: cc a.c\nbuild $\n  all: phony\n"),
        ("package.json", r#"{"scripts": {"test": "x", "build": "y"}}"#),
        ("MODULE.bazel", ""),
        ("lib/BUILD", "cc_library(\n  name = \"core\",\n  # name = \"old\",\n  dirname = \"d\",\n)"),
        ("Cargo.toml", "[workspace]\nmembers = ['crates/*']"),
        (
            "crates/app/Cargo.toml",
            "package.name = 'app'\nfeatures.fast = []\ndependencies.log.optional = true\n\
             [[bin]]\nname = 'tool'",
        ),
        ("crates/app/src/main.rs", ""),
        ("crates/app/examples/demo.rs", ""),
    ]);
    assert_eq!(workspace.targets("ninja", None), ["a b.o", "all", "c.d"]);
    assert_eq!(workspace.targets("npm", None), ["build", "test"]);
    assert_eq!(workspace.targets("bazel", None), ["//lib:core"]);
    assert_eq!(workspace.targets("cargo-package", None), ["app"]);
    assert_eq!(workspace.targets("cargo-bin", None), ["app", "tool"]);
    assert_eq!(workspace.targets("cargo-example", None), ["demo"]);
    assert_eq!(workspace.targets("cargo-feature", None), ["fast", "log"]);
}
