//! Which calls and checks of initialisation are left, given what is known about other methods.

use std::collections::BTreeMap;

use expect_test::expect;
use javaot::ir::{Callee, Graph, Op};
use javaot::model::Program;

use crate::ir_cases::{cases, optimize_with};

fn optimize(cases: &[(&'static str, &str)]) -> BTreeMap<&'static str, String> {
    optimize_with(cases, &["peel"], list_calls)
}

/// Leaves out the calls of the JDK and of constructors.
fn list_calls(program: &Program, graph: &Graph) -> String {
    let describe = |op| match op {
        Op::InitCheck(_) => Some("initialisation".to_owned()),
        Op::Call(Callee::Direct(id)) => {
            let (method, holder) = (program.method(id), program.class(program.method(id).holder));
            let kind = if holder.methods.contains(&id) { "" } else { "twin of " };
            (!holder.is_platform() && !method.is_constructor()).then(|| format!("{kind}{}", method.name))
        }
        _ => None,
    };
    let order = graph.reverse_postorder();
    graph.nodes(&order).filter_map(|(_, node)| describe(node.op)).collect::<Vec<_>>().join(", ")
}

cases! {
    with optimize;

    only_a_known_lambda_that_is_called_in_a_loop_gets_a_twin: "
        interface Step { int next(int a); }
        static int repeat(Step step, int a, int n) {
            for (int i = 0; i < n; i++) a = step.next(a) + (i > 99 ? repeat(step, a, i / 2) : 0);
            return a;
        }
        static int once(Step step, int a) { return a > 99 ? once(b -> b * b, a / 2) + 1 : step.next(a); }
        static int f(Step unknown, int n) { return repeat(a -> a * 3, 1, n) + repeat(unknown, 1, n) + once(a -> a + 2, n); }
        static void instances() { Step[] all = {a -> a / 3, a -> a % 3, a -> -a, a -> ~a}; for (Step it : all) f(it, 1); }
    " => expect!["once, repeat, twin of repeat"];

    initialisation_that_every_caller_has_seen_is_not_checked: "
        static class Late { static final long START = System.nanoTime(); }
        static long start(int n) { return n > 0 ? Late.START : 0; }
        static long f(int n) { return (n == 7 ? Late.START : -Late.START) + start(n); }
    " => expect!["initialisation, initialisation"];

    initialisation_is_checked_if_a_caller_has_not_seen_it: "
        static class Late { static final long START = System.nanoTime(); }
        static long start(int n) { return n > 0 ? Late.START : 0; }
        static long f(int n) { return (n == 7 ? Late.START : 0) + start(n); }
    " => expect!["initialisation, initialisation"];

    constant_raises_the_limit_only_if_the_target_asks_about_it: "
        static int asks(int a, int b, int k) {
            a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b;
            a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b; return a * k;
        }
        static int adds(int a, int b, int k) {
            a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b;
            a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b; return a + k;
        }
        static int f(int a, int b) {
            return a > 0 && b > 0 && a != b && a != 7 && b != 7 && a != 9 ? asks(a, b, 8) + adds(a, b, 8) : 0;
        }
    " => expect!["adds"];

    new_object_raises_the_limit_only_if_it_does_not_escape: "
        static class Cell { int x; }
        static Cell last;
        static void keep(Cell cell) { last = cell; }
        static int reads(Cell cell, int a, int b) {
            a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b;
            a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b; return a + cell.x;
        }
        static int stores(Cell cell, int a, int b) {
            keep(cell);
            a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b;
            a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b; a = a * a + b; return a;
        }
        static int f(int a, int b) {
            return a > 0 && b > 0 && a != b && a != 7 && b != 7 && a != 9
                ? reads(new Cell(), a, b) + stores(new Cell(), a, b) : 0;
        }
    " => expect!["stores"];
}
