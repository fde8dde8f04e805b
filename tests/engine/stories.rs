//! Whole logs of the kinds that packagers bring.

use std::time::Duration;

use buildlog_lsp::catalogue::Severity;
use buildlog_lsp::engine::Outcome::{Failed, Passed, Unknown};

use crate::{PIP_CYTHON, SHOWCASE, advice, analyze, check, in_sight, labels, lines};

#[test]
fn a_ci_job_leads_to_the_missing_header_and_its_package() {
    let analysis = analyze(SHOWCASE);
    let cause = &analysis.problems[0];
    let line = SHOWCASE.lines().nth(cause.line as usize).unwrap();
    assert!(line[cause.columns.start.utf8 as usize..].starts_with("/home/runner/work/tide/tide/include/tide_io.h:2"));
    assert!(advice(&analysis).contains("libnetcdf-dev"));
    let steps: Vec<_> = analysis.steps.iter().filter(|step| step.parent.is_none()).map(|step| step.outcome).collect();
    assert_eq!(steps, [Passed, Passed, Failed]);
    assert!(in_sight(&analysis).len() < 20);
}

#[test]
fn one_cython_error_explains_the_others_and_the_tracebacks() {
    let analysis = analyze(PIP_CYTHON);
    assert_eq!(analysis.causes().map(|cause| analysis.headline(cause)).collect::<Vec<_>>(), ["'_kinds.pxd' not found"]);
    assert!(advice(&analysis).contains("language_level=2"));
    let others = analysis.problems[1..].iter().filter(|problem| problem.severity != Severity::Warning);
    assert!(others.clone().count() > 7 && others.clone().all(|problem| problem.caused_by == Some(0)));
    assert!(labels(&analysis).contains(&"5 follow-on errors"));
    assert!(in_sight(&analysis).len() < 30);
}

#[test]
fn a_wrapped_ninja_build_that_passed_shows_where_its_time_went() {
    let quick = lines(1..198, |n| format!("{}.5\t[{n}/200] Building CXX object src/part{n}.cpp.o", n / 4));
    let log = format!(
        "BEGIN\t1790000000.1\nEXEC\t/srv/build\tcmake --build .\n{quick}\
         350.0\t[198/200] Building CXX object src/kernels.cpp.o\n\
         350.4\t[199/200] Linking CXX static library libparts.a\n\
         610.4\t[200/200] Linking CXX executable parts\n\
         END\t1790000610.6\t610.5\t0\n"
    );
    let analysis = check(Passed, &log);
    assert!(analysis.problems.is_empty() && labels(&analysis).contains(&"197 steps"));
    let gaps: Vec<_> = analysis.gaps.iter().map(|gap| (gap.line, gap.duration)).collect();
    assert_eq!(gaps, [(199, Duration::from_millis(300_500)), (201, Duration::from_secs(260))]);
    assert!(in_sight(&analysis).ends_with(&[199, 200, 201, 202]) && in_sight(&analysis).len() < 10);
    check(Unknown, log.rsplit_once("END").unwrap().0);
}

#[test]
fn a_block_that_a_gpu_runtime_repeats_is_one_problem_and_one_fold() {
    let block = |n: u32| {
        let texts = [
            "hipErrorNoBinaryForGpu: Unable to find code object for all current devices!".to_owned(),
            "  Devices:".to_owned(),
            "    amdgcn-amd-amdhsa--gfx1100 - [Not Found]".to_owned(),
            "  Bundled Code Objects:".to_owned(),
            "    hipv4-amdgcn-amd-amdhsa--gfx90a - [code object targetID is amdgcn-amd-amdhsa--gfx90a]".to_owned(),
            format!("hipErrorNoBinaryForGpu: Couldn't find binary for ptr: {:#x}", n * 4096),
        ];
        texts.map(|text| format!(":1:hip_code_object.cpp :515 : {} us: [pid:40 tid:0x7f] {text}", 900 + n)).join("\n")
    };
    let analysis = analyze(lines(1..51, block));
    assert_eq!(analysis.problems.iter().map(|problem| problem.count).collect::<Vec<_>>(), [50]);
    assert!(advice(&analysis).contains("gfx1100") && advice(&analysis).contains("gfx90a"));
    assert!(labels(&analysis).contains(&"49 repeats of the 6 lines above"));
}

#[test]
fn bazel_names_the_rule_that_lacks_a_dependency() {
    let analysis = check(
        Failed,
        "INFO: Analyzed target //mesh:refine (12 packages loaded, 90 targets configured).
<1>ERROR: /srv/mesh/mesh/BUILD.bazel:14:11: Compiling mesh/refine.cc failed: undeclared inclusion(s) in rule '//mesh:refine':
this rule is missing dependency declarations for the following files included by 'mesh/refine.cc':
  'external/geom/geom/point.h'
Target //mesh:refine failed to build
INFO: Elapsed time: 3.120s, Critical Path: 2.01s
FAILED: Build did NOT complete successfully",
    );
    assert!(advice(&analysis).contains("point.h") && advice(&analysis).contains("BUILD.bazel:14"));
}

#[test]
fn a_preview_that_ends_before_the_compiler_speaks_gets_no_guess() {
    let analysis = check(
        Failed,
        "[7/90] Building CXX object src/a.cpp.o\n<1>FAILED: src/a.cpp.o\n/usr/bin/g++ -DON_ERROR=abort -c src/a.c",
    );
    assert!(advice(&analysis).contains("ninja -v src/a.cpp.o"));
}

#[test]
fn independent_failures_each_get_a_rank() {
    check(
        Failed,
        "gcc -c a.c
gcc -c b.c
<1>a.c:1:10: fatal error: gone.h: No such file or directory
compilation terminated.
make: *** [Makefile:2: a.o] Error 1
<2>b.c:4:1: error: expected ';' before '}' token
make: *** [Makefile:2: b.o] Error 1",
    );
}

#[test]
fn a_tool_without_rules_still_gets_a_good_line() {
    check(
        Failed,
        "##[group]Run frobnicate all
frobnicate all
##[endgroup]
reading 14 widgets
<1>widget seven could not be aligned with its socket
##[error]Process completed with exit code 3.",
    );
}
