//! What the loop passes make of small loops, and where they must hold back.
//!
//! An expectation has a line for each loop, in order, with its own operations as they first appear.

use std::collections::BTreeMap;

use expect_test::expect;
use indexmap::IndexMap;
use javaot::ir::{self, Flow, Graph};
use javaot::model::Program;

use crate::ir_cases::{cases, optimize_with};

fn optimize(cases: &[(&'static str, &str)]) -> BTreeMap<&'static str, String> {
    optimize_with(cases, &[], describe_loops)
}

fn describe_loops(program: &Program, graph: &Graph) -> String {
    let (flow, text) = (Flow::of(graph), ir::print(program, graph));
    let blocks: Vec<&str> = text.split("\nb").collect();
    let describe = |found: &ir::Loop| {
        let own = found.blocks.clone().filter(|&place| flow.depth(flow.order[place]) == found.depth);
        let mut counts = IndexMap::<String, u32>::new();
        for name in own.flat_map(|place| blocks[place].lines().skip(1)).map(name_of).filter(|name| name != "goto") {
            *counts.entry(name).or_default() += 1;
        }
        let counted = |(name, count)| if count == 1 { name } else { format!("{count} {name}") };
        let poll = if graph.blocks[found.header].needs_no_poll { "" } else { " with a poll" };
        let operations = counts.into_iter().map(counted).collect::<Vec<_>>().join(", ");
        format!("{}loop{poll}: {operations}\n", "inner ".repeat(found.depth as usize - 1))
    };
    flow.loops.iter().map(describe).collect()
}

/// The first word of a printed operation or, for one on vectors, that of the scalar one with a mark.
fn name_of(line: &str) -> String {
    let mut words = line.rsplit(" = ").next().unwrap().split_whitespace().filter(|it| !["binary", "math"].contains(it));
    match words.next().unwrap() {
        "vector" => format!("[{}]", words.next().unwrap()),
        word => word.to_owned(),
    }
}

cases! {
    with optimize;

    known_short_loop_is_unrolled: "
        static int f(int a) { for (int i = 0; i < 4; i++) a = a * a + i; return a; }
    " => expect![[""]];

    loop_that_wraps_is_not_taken_for_short: "
        static int f(int a) { for (int i = 0x7ffffffe; i <= 0x7fffffff; i++) a *= a; return a; }
    " => expect![[r#"
        loop with a poll: 
    "#]];

    invariant_branch_is_taken_once: "
        static int f(int n, boolean b) { int s = 1; for (; n > 1; n /= 3) { if (b) s /= 5; else s *= s; } return s; }
    " => expect![[r#"
        loop with a poll: 2 div, le, if
        loop with a poll: mul, div, le, if
    "#]];

    branch_on_a_field_that_changes_stays: "
        static boolean flag;
        static int f(int n) { int s = 1; for (; n > 1; n /= 3) { if (flag) s /= 5; else flag = s < n; } return s; }
    " => expect![[r#"
        loop with a poll: load_static, 2 if, 2 div, ge, select, store_static, le
    "#]];

    fast_version_has_no_bounds_checks: "
        static int f(int[] a, int from, int to) { int h = 0; for (int i = from; i < to; i++) h = h * 31 + a[i]; return h; }
    " => expect![[r#"
        loop: 4 mul, 4 load_element, 8 add, eq, if
        loop: mul, bounds_check, load_element, 2 add, ge, if
    "#]];

    indices_may_fall_and_skip: "
        static void f(int[] a, int[] b, int n) { for (int i = 0, k = n; i <= n; i += 3, k--) a[2 * i + 1] = b[k]; }
    " => expect![[r#"
        loop: 4 mul, 12 add, 4 load_element, 4 store_element, eq, if
        loop: mul, 3 add, 2 bounds_check, load_element, store_element, gt, if
    "#]];

    masked_index_is_checked_once: "
        static int f(int[] table, byte[] a) { int c = 0; for (byte b : a) c = table[(c ^ b) & 255] ^ c >>> 8; return c; }
    " => expect![[r#"
        loop: 8 load_element, 8 xor, 4 and, 4 ushr, 4 add, eq, if
        loop: 2 load_element, 2 xor, and, bounds_check, ushr, add, ge, if
    "#]];

    loaded_index_keeps_its_check: "
        static void f(int[] counts, int[] a) { for (int v : a) counts[v]++; }
    " => expect![[r#"
        loop: 8 load_element, 4 bounds_check, 8 add, 4 store_element, eq, if
        loop: 2 load_element, bounds_check, 2 add, store_element, ge, if
    "#]];

    field_of_a_tested_type_is_not_loaded_early: "
        static class Row { int[] cells; }
        static Object instances() { Row row = new Row(); row.cells = new int[row.hashCode()]; return row; }
        static int f(Object o, int[] a) {
            int s = 0;
            for (int i = 0; i < a.length; i++) if (a[i] > s) s /= ((Row) o).cells[i];
            return s;
        }
    " => expect![[r#"
        loop: 4 load_element, 2 le, 3 if, 4 null_check, 2 cast_check, 2 load_field, 2 array_length, 2 bounds_check, 2 zero_check, 2 div, 2 add, eq
        loop: 2 load_element, le, 2 if, 2 null_check, cast_check, load_field, array_length, bounds_check, zero_check, div, add, ge
    "#]];

    search_is_not_copied: "
        static int f(byte[] a, int i) { while (a[i] < 0) i++; return i; }
    " => expect![[r#"
        loop: add, bounds_check, load_element, ge, if
    "#]];

    long_computation_is_done_in_strips: "
        static long f(long x, int n) { for (int i = 0; i < n; i++) x = x * x + 1; return x; }
    " => expect![[r#"
        loop with a poll: lt, 2 if, 3 add, sub, ge, min, and
        inner loop: 4 mul, 5 add, eq, if
        loop with a poll: mul, 2 add, ge, if
    "#]];

    loop_with_a_call_polls_and_is_not_copied: "
        static void f(int[] a, int n) { for (int i = 0; i < n; i++) { a[i] = 1; Thread.yield(); } }
    " => expect![[r#"
        loop with a poll: bounds_check, store_element, call_native, add, ge, if
    "#]];

    fill_is_vectorized: "
        static void f(long[] a, long fill) { for (int i = 0; i < a.length; i++) a[i] = fill; }
    " => expect![[r#"
        loop: 4 [splat], 4 [store], add, eq, if
        loop: [splat], [store], add, eq, if
        loop: store_element, add, ge, if
    "#]];

    counter_is_vectorized: "
        static void f(int[] a, int from) { for (int i = from; i < a.length; i++) a[i] = 3 * i; }
    " => expect![[r#"
        loop: mul, 4 [splat], 4 [steps], 4 [add], 4 [store], add, eq, if
        loop: mul, [splat], [steps], [add], [store], add, eq, if
        loop: mul, store_element, add, ge, if
    "#]];

    conditional_count_and_maximum_are_vectorized: "
        static int f(int[] a, int b) {
            int count = 0, most = 0;
            for (int v : a) { if (v == b) count++; if (v > most) most = v; }
            return count + most;
        }
    " => expect![[r#"
        loop: 4 [load], 8 [splat], 4 [compare], 4 [add], 4 [select], 4 [max], add, eq, if
        loop: [load], 2 [splat], [compare], [add], [select], [max], add, eq, if
        loop: load_element, ne, 2 add, select, max, ge, if
    "#]];

    conversions_are_vectorized: "
        static void f(int[] a, double[] b) { for (int i = 0; i < a.length; i++) a[i] = (int) (b[i] * a[i]); }
    " => expect![[r#"
        loop: 8 [load], 8 [convert], 4 [mul], 4 [store], add, eq, if
        loop: 2 [load], 2 [convert], [mul], [store], add, eq, if
        loop: bounds_check, 2 load_element, 2 convert, mul, store_element, add, ge, if
    "#]];

    bytes_fill_a_vector: "
        static void f(byte[] a, byte[] b) { for (int i = 0; i < a.length; i++) a[i] ^= b[i]; }
    " => expect![[r#"
        loop: 8 [load], 4 [xor], 4 [store], add, eq, if
        loop: 2 [load], [xor], [store], add, eq, if
        loop: 2 load_element, bounds_check, xor, convert, store_element, add, ge, if
    "#]];

    floating_point_sum_keeps_its_order: "
        static double f(double[] a) { double s = 0; for (double v : a) s += v; return s; }
    " => expect![[r#"
        loop: 4 load_element, 8 add, eq, if
        loop: load_element, 2 add, ge, if
    "#]];

    store_that_the_next_turn_loads_is_not_vectorized: "
        static void f(int[] a) { for (int i = 1; i < a.length; i++) a[i] += a[i - 1]; }
    " => expect![[r#"
        loop: 5 load_element, 9 add, 4 store_element, eq, if
        loop: 2 load_element, 3 add, store_element, ge, if
    "#]];

    running_total_that_is_stored_is_not_vectorized: "
        static void f(int[] a) { int s = 0; for (int i = 0; i < a.length; i++) a[i] = s += a[i]; }
    " => expect![[r#"
        loop: 4 load_element, 8 add, 4 store_element, eq, if
        loop: load_element, 2 add, store_element, ge, if
    "#]];

    test_moves_to_the_end: "
        static int f(int n) { int s = 0; while (n > 1) { s += n; n /= 3; } return s; }
    " => expect![[r#"
        loop with a poll: add, div, le, if
    "#]];

    test_at_the_end_is_not_copied: "
        static int f(int n) { int s = 0; do { s += n; n /= 3; } while (n > 1); return s; }
    " => expect![[r#"
        loop with a poll: add, div, gt, if
    "#]];
}
