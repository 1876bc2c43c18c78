//! The inliner: what its queues achieve, how it explains itself, and the replay of its decisions.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::LazyLock;

use expect_test::expect;

use crate::ir_cases::cases;
use crate::support::{compile_java, javaot, scratch, succeed};

cases! {
    receiver_found_late_is_inlined: "
        interface Step { int next(int a); }
        record Up() implements Step { public int next(int a) { return a + 1; } }
        record Down() implements Step { public int next(int a) { return a - 1; } }
        record Twice() implements Step { public int next(int a) { return a * 2; } }
        record Half() implements Step { public int next(int a) { return a / 2; } }
        static Object instances() { return List.of(new Down(), new Twice(), new Half()); }
        static int f(int a) { Step[] steps = { new Up(), null }; return steps[0].next(a); }
    " => expect![[r#"
        b0(v0: int):
          v1 = add v0, 1
          return v1
    "#]];

    constant_method_handle_is_inlined: r#"
        static int scale(int factor, int a) { return factor * a; }
        static final MethodHandle SCALE = find();
        static MethodHandle find() {
            MethodType type = MethodType.methodType(int.class, int.class, int.class);
            try { return MethodHandles.lookup().findStatic(constant_method_handle_is_inlined.class, "scale", type); }
            catch (ReflectiveOperationException e) { throw new AssertionError(e); }
        }
        static int f(int a, int b) { try { return (int) SCALE.invokeExact(a, b); } catch (Throwable e) { return 0; } }
    "# => expect![[r#"
        b0(v0: int, v1: int):
          v2 = mul v0, v1
          return v2
    "#]];

    constant_virtual_handle_is_inlined: r#"
        static class Cell { int x; int get() { return x; } }
        static void instances() { new Cell().x = (int) System.nanoTime(); }
        static final MethodHandle GET = find();
        static MethodHandle find() {
            try { return MethodHandles.lookup().findVirtual(Cell.class, "get", MethodType.methodType(int.class)); }
            catch (ReflectiveOperationException e) { throw new AssertionError(e); }
        }
        static int f(Cell cell) {
            try { return cell == null ? 0 : (int) GET.invokeExact(cell); } catch (Throwable e) { return -1; }
        }
    "# => expect![[r#"
        b0(v0: ref):
          v1 = ne v0, null
          if v1 then b1 else b2(0)
        b1:
          v2 = load_field Cell.x v0
          goto b2(v2)
        b2(v3: int):
          return v3
    "#]];

    box_cancels_against_its_unboxing: "
        static Object wrap(int a) { return a; }
        static int f(int a) { return (Integer) wrap(a) + 1; }
    " => expect![[r#"
        b0(v0: int):
          v1 = add v0, 1
          return v1
    "#]];
}

static CLASSES: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = scratch("inlining");
    let source = "import java.util.*;
        class Main {
            static int square(int a) { return a * a; }
            static int depth(int a) { return a <= 1 ? 1 : depth(a / 2) + depth(a / 3); }
            static int fail() { throw new IllegalStateException(); }
            public static void main(String[] args) {
                Map<Integer, Integer> squares = new HashMap<>();
                for (int i = args.length; i < 100; i++) squares.merge(i % 7, square(i) + depth(i), Integer::sum);
                System.out.println(squares.isEmpty() ? fail() : squares);
            }
        }";
    fs::write(folder.join("Main.java"), source).unwrap();
    compile_java([folder.join("Main.java")], &[], &folder);
    folder
});

fn build(flags: &str) -> Command {
    let mut command = javaot();
    command.current_dir(&*CLASSES).args("build -cp . --main-class Main".split(' ').chain(flags.split(' ')));
    command
}

fn messages(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[test]
fn each_decision_is_printed_with_its_reason() {
    let printed = succeed(&mut build("-o printed --print-inlining Main.main --print-inlining Main.square")).stdout;
    let printed = String::from_utf8(printed).unwrap();
    for wanted in [
        "Main.main(java.lang.String[])\n",
        "\n  line 8 Main.square(int): inlined, no larger than its call",
        "\n  line 8 java.lang.Integer.valueOf(int): not inlined, it waits for an unboxing",
        "; then inlined late, size ",
        "line 4 Main.depth(int): not inlined, recursive",
        "\n  line 9 Main.fail(): not inlined, it never returns",
        "\nMain.square(int) has no code of its own",
    ] {
        assert!(printed.contains(wanted), "no {wanted:?} in:\n{printed}");
    }
}

#[test]
fn a_replay_gives_the_same_machine_code() {
    succeed(build("-o random --dump-replay *").env("JAVAOT_RANDOM_INLINING", "7"));
    assert!(fs::read_to_string(CLASSES.join("random.replay")).unwrap().contains(" inline late="));
    let replayed = succeed(&mut build("-o replayed --replay random.replay"));
    assert!(messages(&replayed).contains("Followed all "), "{}", messages(&replayed));

    let stale = "javaot-replay 1\nmethod Main.main([Ljava/lang/String;)V\n  @1 inline Main.gone()V\n";
    fs::write(CLASSES.join("stale.replay"), stale).unwrap();
    let warned = succeed(&mut build("-o stale --replay stale.replay"));
    assert!(messages(&warned).contains("only 0 of the replay file's 1 decisions"), "{}", messages(&warned));

    let [random, replayed, stale] = ["random", "replayed", "stale"].map(|name| CLASSES.join(name));
    assert!(fs::read(&random).unwrap() == fs::read(replayed).unwrap());
    assert!(fs::read(&random).unwrap() != fs::read(&stale).unwrap());
    assert_eq!(succeed(&mut Command::new(random)).stdout, succeed(&mut Command::new(stale)).stdout);
}

#[test]
fn a_missing_replay_file_or_method_is_named() {
    for (flags, wanted) in [
        ("--replay nowhere.replay", "error: cannot read the replay file `nowhere.replay`"),
        ("--print-inlining Main.gone", "error: no reachable method matches `Main.gone`"),
    ] {
        let output = build(flags).output().unwrap();
        assert!(output.status.code() == Some(1) && messages(&output).contains(wanted), "{}", messages(&output));
    }
}
