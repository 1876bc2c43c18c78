//! What the optimiser makes of allocations, loads, stores and the calls between them, and where it must hold back.

use expect_test::expect;

use crate::ir_cases::cases;

cases! {
    objects_that_meet_become_one: "
        record Pair(int a, int b) {}
        static int f(int x, int y) { Pair p = x < y ? new Pair(x, y) : new Pair(y, x / y); return p.b() - p.a(); }
    " => expect![[r#"
        b0(v0: int, v1: int):
          v2 = ge v0, v1
          if v2 then b1 else b2(v0, v1)
        b1:
          zero_check v1
          v3 = div v0, v1
          goto b2(v1, v3)
        b2(v4: int, v5: int):
          v6 = sub v5, v4
          return v6
    "#]];

    object_with_a_second_name_is_not_merged: "
        static class Cell { int x; }
        static int f(int n) { Cell a = new Cell(), b = n > 0 ? a : new Cell(); b.x = n; return a.x; }
    " => expect![[r#"
        b0(v0: int):
          v1 = le v0, 0
          v2 = new Cell
          if v1 then b1 else b2(v2)
        b1:
          v3 = new Cell
          goto b2(v3)
        b2(v4: ref):
          store_field Cell.x v4, v0
          v5 = load_field Cell.x v2
          return v5
    "#]];

    object_replaced_round_a_loop_is_allocated_once: "
        record Sum(long total) {}
        static Object f(int n) {
            Sum sum = new Sum(0);
            for (int i = 0; i < n; i++) sum = new Sum(sum.total() + i);
            return sum;
        }
    " => expect![[r#"
        b0(v0: int):
          goto b1(0, 0L)
        b1(v1: int, v2: long): no_poll
          v3 = ge v1, v0
          if v3 then b3 else b2
        b2:
          v4 = convert long v1
          v5 = add v2, v4
          v6 = add v1, 1
          goto b1(v6, v5)
        b3:
          v7 = new Sum
          store_field Sum.total v7, v2
          fence plain v7
          return v7
    "#]];

    box_round_a_loop_is_a_number: "
        static long f(int n) { Long sum = 0L; for (int i = 0; i < n; i++) sum += i; return sum; }
    " => expect![[r#"
        b0(v0: int):
          goto b1(0, 0L)
        b1(v1: int, v2: long): no_poll
          v3 = ge v1, v0
          if v3 then b3 else b2
        b2:
          v4 = convert long v1
          v5 = add v2, v4
          v6 = add v1, 1
          goto b1(v6, v5)
        b3:
          return v2
    "#]];

    object_that_escapes_in_a_loop_stays_before_it: "
        static class Cell { int x; }
        static Object seen;
        static void f(int n) { Cell cell = new Cell(); for (int i = 0; i < n; i++) if (i == 5) seen = cell; }
    " => expect![[r#"
        b0(v0: int):
          v1 = new Cell
          goto b1(0)
        b1(v2: int): no_poll
          v3 = ge v2, v0
          if v3 then b5 else b2
        b2:
          v4 = ne v2, 5
          if v4 then b4 else b3
        b3:
          store_static seen v1
          goto b4
        b4:
          v5 = add v2, 1
          goto b1(v5)
        b5:
          return
    "#]];

    holder_and_contents_are_allocated_where_they_escape: "
        record Inner(int x) {}
        record Outer(Inner inner) {}
        static Object f(int x) { Outer outer = new Outer(new Inner(x)); return outer.inner().x() == 7 ? outer : null; }
    " => expect![[r#"
        b0(v0: int):
          v1 = ne v0, 7
          if v1 then b2(null) else b1
        b1:
          v2 = new Inner
          store_field Inner.x v2, 7
          fence plain v2
          v3 = new Outer
          store_field Outer.inner v3, v2
          fence plain v3
          goto b2(v3)
        b2(v4: ref):
          return v4
    "#]];

    allocation_does_not_move_into_a_lock: "
        static Object seen;
        static void f(Object lock, int x) { int[] made = {x}; synchronized (lock) { seen = made; } }
    " => expect![[r#"
        b0(v0: ref, v1: int):
          v2 = new_array [I 1
          store_element int v2, 0, v1
          null_check v0
          monitor_enter v0
          store_static seen v2
          monitor_exit v0
          return
    "#]];

    nested_locks_of_a_local_object_go: "
        static class Counter { int n; synchronized void add(int by) { n += by; } }
        static int f(int x) { Counter counter = new Counter(); synchronized (counter) { counter.add(x); } return counter.n; }
    " => expect![[r#"
        b0(v0: int):
          return v0
    "#]];

    overwritten_store_goes: "
        static int x, y;
        static int f(int a) { x = a; y = a; x = a + 1; return x + y; }
    " => expect![[r#"
        b0(v0: int):
          store_static y v0
          v1 = add v0, 1
          store_static x v1
          v2 = add v1, v0
          return v2
    "#]];

    store_before_a_check_stays: "
        static int x;
        static int f(int a) { x = 1; x = 10 / a; return x; }
    " => expect![[r#"
        b0(v0: int):
          store_static x 1
          zero_check v0
          v1 = div 10, v0
          store_static x v1
          return v1
    "#]];

    length_that_all_stores_agree_on_is_known: "
        static class Table { final int[] counts = new int[256]; }
        static Object instances() { return new Table(); }
        static int f(Table table, int key) { return table.counts[key & 0xff]; }
    " => expect![[r#"
        b0(v0: ref, v1: int):
          null_check v0
          v2 = load_field Table.counts v0
          v3 = and v1, 255
          null_check v2
          v4 = load_element int v2, v3
          return v4
    "#]];

    length_that_one_store_computes_is_not: "
        static class Table { int[] counts = new int[256]; }
        static Object instances() { Table t = new Table(); t.counts = new int[t.hashCode() & 7]; return t; }
        static int f(Table table, int key) { return table.counts[key & 0xff]; }
    " => expect![[r#"
        b0(v0: ref, v1: int):
          null_check v0
          v2 = load_field Table.counts v0
          v3 = and v1, 255
          null_check v2
          v4 = array_length v2
          bounds_check v3, v4
          v5 = load_element int v2, v3
          return v5
    "#]];
}
