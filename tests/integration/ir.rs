//! What the builder and the optimiser make of small methods, and where they must hold back.

use expect_test::expect;

use crate::ir_cases::cases;

cases! {
    dead_branch_leaves_nothing: r#"
        static final boolean DEBUG = Boolean.parseBoolean("no");
        static int f(int a) { if (DEBUG) System.out.println(a); return a; }
    "# => expect![[r#"
        b0(v0: int):
          return v0
    "#]];

    unused_division_still_throws: "
        static void f(int a, int b) { int q = a / b; }
    " => expect![[r#"
        b0(v0: int, v1: int):
          zero_check v1
          return
    "#]];

    equal_values_are_computed_once: "
        static int f(int a, int b) { return (a * b + 1) ^ (a * b + 3 - 2); }
    " => expect![[r#"
        b0(v0: int, v1: int):
          return 0
    "#]];

    floating_point_is_not_rearranged: "
        static double f(double a) { return a + 0.0 + (a - a); }
    " => expect![[r#"
        b0(v0: double):
          v1 = add v0, 0.0
          v2 = sub v0, v0
          v3 = add v1, v2
          return v3
    "#]];

    nan_fails_both_comparisons: "
        static int f(double a) { if (a < 1) return 1; if (a >= 1) return 2; return 3; }
    " => expect![[r#"
        b0(v0: double):
          v1 = lt v0, 1.0
          if v1 then b1 else b2
        b1:
          return 1
        b2:
          v2 = ge v0, 1.0
          if v2 then b3 else b4
        b3:
          return 2
        b4:
          return 3
    "#]];

    dominated_condition_is_decided: "
        static int f(int a, int b) { if (a < b) { return b > a ? 1 : 2; } return 3; }
    " => expect![[r#"
        b0(v0: int, v1: int):
          v2 = ge v0, v1
          if v2 then b1 else b2
        b1:
          return 3
        b2:
          return 1
    "#]];

    overflow_keeps_a_condition: "
        static boolean f(int a) { return a + 1 > a; }
    " => expect![[r#"
        b0(v0: int):
          v1 = add v0, 1
          v2 = le v1, v0
          v3 = select v2, 0, 1
          goto b1(v3)
        b1(v4: int):
          return v4
    "#]];

    known_range_decides_a_condition: "
        static boolean f(int a) { return (a & 0xff) + 1 > 0; }
    " => expect![[r#"
        b0(v0: int):
          return 1
    "#]];

    choice_of_the_larger_is_a_maximum: "
        static int f(int a, int b) { return (a < b ? b : a) * (a < 7 ? 6 : a); }
    " => expect![[r#"
        b0(v0: int, v1: int):
          v2 = ge v0, v1
          v3 = max v0, v1
          goto b1(v3)
        b1(v4: int):
          v5 = ge v0, 7
          v6 = select v5, v0, 6
          goto b2(v6)
        b2(v7: int):
          v8 = mul v4, v7
          return v8
    "#]];

    shifts_that_make_a_rotation_are_one: "
        static int f(int a) { return (a << 5 | a >>> 27) * (a << 3 | a >>> 28); }
    " => expect![[r#"
        b0(v0: int):
          v1 = rotate_left v0, 5
          v2 = shl v0, 3
          v3 = ushr v0, 28
          v4 = or v2, v3
          v5 = mul v1, v4
          return v5
    "#]];

    null_check_goes_before_a_cast: "
        static int f(Object o) { return ((byte[]) o).length; }
    " => expect![[r#"
        b0(v0: ref):
          null_check v0
          cast_check [B v0
          v1 = array_length v0
          return v1
    "#]];

    checks_are_not_repeated: "
        static int f(int[] a, int i) { return a[i] + a[i]; }
    " => expect![[r#"
        b0(v0: ref, v1: int):
          null_check v0
          v2 = array_length v0
          bounds_check v1, v2
          v3 = load_element int v0, v1
          v4 = add v3, v3
          return v4
    "#]];

    store_may_alias: "
        static class Cell { int x; }
        static Object instances() { return new Cell(); }
        static int f(Cell a, Cell b) { a.x = 1; b.x = 2; return a.x + b.x; }
    " => expect![[r#"
        b0(v0: ref, v1: ref):
          null_check v0
          store_field Cell.x v0, 1
          null_check v1
          store_field Cell.x v1, 2
          v2 = load_field Cell.x v0
          v3 = add v2, 2
          return v3
    "#]];

    stored_byte_is_narrowed: "
        static int f(byte[] a, int v) { a[0] = (byte) v; return a[0]; }
    " => expect![[r#"
        b0(v0: ref, v1: int):
          v2 = convert byte v1
          null_check v0
          v3 = array_length v0
          bounds_check 0, v3
          store_element byte v0, 0, v2
          return v2
    "#]];

    volatile_read_forgets_loads: "
        static int plain; static volatile int flag;
        static void instances() { plain++; flag++; }
        static int f() { return plain + flag + plain; }
    " => expect![[r#"
        b0:
          v0 = load_static plain
          v1 = load_static flag
          v2 = add v0, v1
          v3 = load_static plain
          v4 = add v2, v3
          return v4
    "#]];

    unwritten_static_is_constant: "
        static int limit = 7;
        static int f() { return limit * 6; }
    " => expect![[r#"
        b0:
          return 42
    "#]];

    counted_loop_needs_no_checks: "
        static int f(int[] a) { int sum = 0; for (int i = 0; i < a.length; i++) sum = sum * 31 + a[i]; return sum; }
    " => expect![[r#"
        b0(v0: ref):
          null_check v0
          v1 = array_length v0
          v2 = le v1, 0
          if v2 then b4(0) else b1
        b1:
          v3 = load_element int v0, 0
          goto b2(1, v3)
        b2(v4: int, v5: int): no_poll
          v6 = ge v4, v1
          if v6 then b4(v5) else b3
        b3:
          v7 = mul v5, 31
          v8 = load_element int v0, v4
          v9 = add v7, v8
          v10 = add v4, 1
          goto b2(v10, v9)
        b4(v11: int):
          return v11
    "#]];

    descending_loop_needs_no_checks: "
        static void f(int[] a) { for (int i = a.length - 1; i >= 0; i--) a[i] = i; }
    " => expect![[r#"
        b0(v0: ref):
          null_check v0
          v1 = array_length v0
          v2 = add v1, -1
          goto b1(v2)
        b1(v3: int): no_poll
          v4 = lt v3, 0
          if v4 then b3 else b2
        b2:
          store_element int v0, v3, v3
          v5 = add v3, -1
          goto b1(v5)
        b3:
          return
    "#]];

    loop_that_may_wrap_keeps_check_and_poll: "
        static void f(int[] a, int step) { for (int i = 0; i < a.length; i += step) a[i] = 0; }
    " => expect![[r#"
        b0(v0: ref, v1: int):
          null_check v0
          v2 = array_length v0
          v3 = le v2, 0
          if v3 then b4 else b1
        b1:
          store_element int v0, 0, 0
          goto b2(v1)
        b2(v4: int):
          v5 = ge v4, v2
          if v5 then b4 else b3
        b3:
          bounds_check v4, v2
          store_element int v0, v4, 0
          v6 = add v4, v1
          goto b2(v6)
        b4:
          return
    "#]];

    allocation_follows_its_arguments: "
        record Link(Object next) {}
        static Object f() { return new Link(new Link(null)); }
    " => expect![[r#"
        b0:
          v0 = new Link
          v1 = new Link
          store_field Link.next v1, v0
          fence plain v1
          return v1
    "#]];

    masked_index_needs_no_check: "
        static int f(int[] a, int hash) { return a.length > 0 ? a[hash & (a.length - 1)] : 0; }
    " => expect![[r#"
        b0(v0: ref, v1: int):
          null_check v0
          v2 = array_length v0
          v3 = le v2, 0
          if v3 then b2(0) else b1
        b1:
          v4 = add v2, -1
          v5 = and v1, v4
          v6 = load_element int v0, v5
          goto b2(v6)
        b2(v7: int):
          return v7
    "#]];

    masked_index_of_empty_array_is_checked: "
        static int f(int[] a, int hash) { return a[hash & (a.length - 1)]; }
    " => expect![[r#"
        b0(v0: ref, v1: int):
          null_check v0
          v2 = array_length v0
          v3 = add v2, -1
          v4 = and v1, v3
          bounds_check v4, v2
          v5 = load_element int v0, v4
          return v5
    "#]];

    only_implementation_is_inlined: "
        abstract static class Shape { abstract int sides(); }
        static class Square extends Shape { int sides() { return 4; } }
        static class NeverMade extends Shape { int sides() { return 5; } }
        static Object instances() { return new Square(); }
        static int f(Shape shape) { return shape.sides(); }
    " => expect![[r#"
        b0(v0: ref):
          null_check v0
          return 4
    "#]];

    two_implementations_are_told_apart: "
        interface Sign { int of(int a); }
        static class Plus implements Sign { public int of(int a) { return a; } }
        static class Minus implements Sign { public int of(int a) { return -a; } }
        static Object instances() { return List.of(new Plus(), new Minus()); }
        static int f(Sign sign, int a) { return sign.of(a); }
    " => expect![[r#"
        b0(v0: ref, v1: int):
          null_check v0
          v2 = has_class Plus v0
          if v2 then b2(v1) else b1
        b1:
          implements_check Sign v0
          v3 = negate v1
          goto b2(v3)
        b2(v4: int):
          return v4
    "#]];

    field_that_only_gets_implementers_needs_no_check: "
        interface Task { void run(); }
        static Task task;
        static void instances() {
            task = () -> {};
            task = () -> {};
            task = () -> {};
            task = () -> {};
            task = (Task) List.<Object>of((Task) () -> {}).getFirst();
        }
        static void f() { task.run(); }
    " => expect![[r#"
        b0:
          v0 = load_static task
          null_check v0
          call_interface Task.run v0
          return
    "#]];

    known_receiver_gets_its_own_path: "
        static class A { int id() { return 1; } }
        static class B extends A { int id() { return 2; } }
        static class C extends A { int id() { return 3; } }
        static class D extends A { int id() { return 4; } }
        static final A USUAL = new D();
        static Object instances() { return List.of(new A(), new B(), new C()); }
        static int f(A other, boolean isUsual) { return (isUsual ? USUAL : other).id(); }
    " => expect![[r#"
        b0(v0: ref, v1: int):
          if v1 then b3(4) else b1
        b1:
          null_check v0
          v2 = has_class D v0
          if v2 then b3(4) else b2
        b2:
          v3 = call_virtual A.id v0
          goto b3(v3)
        b3(v4: int):
          return v4
    "#]];

    cast_after_test_is_dropped: "
        static String f(Object o) { return o instanceof String ? (String) o : null; }
    " => expect![[r#"
        b0(v0: ref):
          v1 = instance_of String v0
          v2 = select v1, v0, null
          goto b1(v2)
        b1(v3: ref):
          return v3
    "#]];

    inlined_test_becomes_a_jump: "
        static boolean isSmall(int a) { return a >= 0 && a < 10; }
        static long f(int a, long b) { if (isSmall(a)) return b; return 7; }
    " => expect![[r#"
        b0(v0: int, v1: long):
          v2 = lt v0, 0
          if v2 then b2 else b1
        b1:
          v3 = ge v0, 10
          if v3 then b2 else b3
        b2:
          return 7L
        b3:
          return v1
    "#]];

    local_object_is_not_allocated: "
        record Point(int x, int y) { Point plus(Point o) { return new Point(x + o.x, y + o.y); } }
        static int f(int a, int b) { return new Point(a, 1).plus(new Point(b, 2)).x(); }
    " => expect![[r#"
        b0(v0: int, v1: int):
          v2 = add v0, v1
          return v2
    "#]];

    object_is_allocated_only_where_it_escapes: "
        static class Cell { int value; }
        static Cell kept;
        static void f(int a) { Cell cell = new Cell(); cell.value = a; if (a < 0) kept = cell; }
    " => expect![[r#"
        b0(v0: int):
          v1 = ge v0, 0
          if v1 then b2 else b1
        b1:
          v2 = new Cell
          store_field Cell.value v2, v0
          store_static kept v2
          goto b2
        b2:
          return
    "#]];

    object_used_after_escaping_stays: "
        static class Cell { int value; }
        static Cell kept;
        static void f(int a) { Cell cell = new Cell(); if (a < 0) kept = cell; cell.value = a; }
    " => expect![[r#"
        b0(v0: int):
          v1 = ge v0, 0
          v2 = new Cell
          if v1 then b2 else b1
        b1:
          store_static kept v2
          goto b2
        b2:
          store_field Cell.value v2, v0
          return
    "#]];

    box_cancels_against_unboxing: "
        static int f(int a) { Integer boxed = a; return boxed + 1; }
    " => expect![[r#"
        b0(v0: int):
          v1 = add v0, 1
          return v1
    "#]];

    constant_var_handle_is_one_operation: r#"
        static final VarHandle COUNT;
        static {
            var lookup = MethodHandles.lookup();
            try { COUNT = lookup.findVarHandle(Cell.class, "count", int.class); }
            catch (ReflectiveOperationException e) { throw new Error(e); }
        }
        static class Cell { int count; }
        static Object instances() { return new Cell(); }
        static int f(Cell cell, int a) { return (int) COUNT.getAndAdd(cell, a); }
    "# => expect![[r#"
        b0(v0: ref, v1: int):
          v2 = eq v0, null
          if v2 then b1 else b2
        b1: cold
          v3 = new NullPointerException
          call Throwable.<init> v3
          throw v3
        b2:
          v4 = atomic add int v0, 4L, v1
          return v4
    "#]];

    monitor_is_released_on_exceptions: "
        static synchronized int f(int a, int b) { return a / b; }
    " => expect![[r#"
        b0(v0: int, v1: int):
          monitor_enter object
          zero_check v1
          goto b1 catch b2(caught)
        b1:
          v2 = div v0, v1
          monitor_exit object
          return v2
        b2(v3: ref): cold
          monitor_exit object
          throw v3
    "#]];

    choice_of_values_is_a_selection: "
        static int f(int a, int b) { int c = a > b ? a : b + 1; return c * 3; }
    " => expect![[r#"
        b0(v0: int, v1: int):
          v2 = le v0, v1
          v3 = add v1, 1
          v4 = select v2, v3, v0
          goto b1(v4)
        b1(v5: int):
          v6 = mul v5, 3
          return v6
    "#]];

    division_is_not_speculated: "
        static int f(int a, int b) { int c = b > 0 ? a / b : 0; return c * 3; }
    " => expect![[r#"
        b0(v0: int, v1: int):
          v2 = le v1, 0
          if v2 then b2(0) else b1
        b1:
          v3 = div v0, v1
          goto b2(v3)
        b2(v4: int):
          v5 = mul v4, 3
          return v5
    "#]];
}
