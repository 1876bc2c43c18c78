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
        b1(v1: int, v2: long):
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
        b1(v1: int, v2: long):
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
        b1(v2: int):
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
          v3 = new Outer
          store_field Outer.inner v3, v2
          fence plain v2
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

    monitor_is_entered_once: "
        static int count;
        static int f(Object lock) {
            synchronized (lock) { synchronized (lock) { count++; } }
            synchronized (lock) { return count; }
        }
    " => expect![[r#"
        b0(v0: ref):
          null_check v0
          monitor_enter v0
          v1 = load_static count
          v2 = add v1, 1
          store_static count v2
          v3 = load_static count
          monitor_exit v0
          return v3
    "#]];

    monitor_is_left_before_what_may_throw: "
        static int count;
        static int f(Object lock, int by) {
            synchronized (lock) { count++; }
            int share = 10 / by;
            synchronized (lock) { return count + share; }
        }
    " => expect![[r#"
        b0(v0: ref, v1: int):
          null_check v0
          monitor_enter v0
          v2 = load_static count
          v3 = add v2, 1
          store_static count v3
          monitor_exit v0
          zero_check v1
          v4 = div 10, v1
          monitor_enter v0
          v5 = load_static count
          v6 = add v5, v4
          monitor_exit v0
          return v6
    "#]];

    cycle_is_allocated_where_it_escapes: "
        static class Link { Link next; }
        static Object f(int x) { Link a = new Link(), b = new Link(); a.next = b; b.next = a; return x == 3 ? a : null; }
    " => expect![[r#"
        b0(v0: int):
          v1 = ne v0, 3
          if v1 then b2(null) else b1
        b1:
          v2 = new Link
          v3 = new Link
          store_field Link.next v3, v2
          store_field Link.next v2, v3
          goto b2(v3)
        b2(v4: ref):
          return v4
    "#]];

    walk_along_new_objects_is_unrolled: "
        static class Link { Link next; int depth; }
        static Link after(Link last) { Link link = new Link(); link.next = last; link.depth = last.depth + 1; return link; }
        static int f(int x) {
            for (Link link = after(after(new Link())); link.depth > 0; link = link.next) x *= link.depth + 2;
            return x;
        }
    " => expect![[r#"
        b0(v0: int):
          v1 = mul v0, 4
          v2 = mul v1, 3
          return v2
    "#]];

    // A method that only throws is cold, so its calls stay.
    load_survives_a_call_that_writes_elsewhere: "
        static int read, written;
        static void write(int n) { while (n-- > 0) written += n; }
        static int total(int n) { return n * n * n + n * n * 7 + n / 3 + written; }
        static void f(int n, Error error) { read = written = n; write(n); total(n); read += written; throw error; }
    " => expect![[r#"
        b0(v0: int, v1: ref):
          store_static written v0
          store_static read v0
          call write v0
          v2 = load_static written
          v3 = add v0, v2
          store_static read v3
          null_check v1
          throw v1
    "#]];

    load_is_repeated_after_a_call_that_synchronizes: "
        static int read;
        static volatile boolean ready;
        static void await(int n) { while (!ready && n-- > 0) {} }
        static void f(int n, Error error) { read = n; ready = false; await(n); read++; throw error; }
    " => expect![[r#"
        b0(v0: int, v1: ref):
          store_static read v0
          store_static ready 0
          call await v0
          v2 = load_static read
          v3 = add v2, 1
          store_static read v3
          null_check v1
          throw v1
    "#]];

    builder_is_fused: "
        static void f(String name, int n, Error error) {
            seen = new StringBuilder().append(name).append('=').append(n).toString();
            throw error;
        }
        static String seen;
    " => expect![[r#"
        b0(v0: ref, v1: int, v2: ref):
          v3 = call Object.concat v0, 61, v1
          store_static seen v3
          null_check v2
          throw v2
    "#]];

    builder_that_is_appended_to_on_one_path_is_not: "
        static void f(int n, Error error) {
            StringBuilder out = new StringBuilder();
            if (n > 0) out.append(n);
            seen = out.toString();
            throw error;
        }
        static String seen;
    " => expect![[r#"
        b0(v0: int, v1: ref):
          v2 = new StringBuilder
          call StringBuilder.<init> v2
          v3 = le v0, 0
          if v3 then b2 else b1
        b1:
          v4 = call AbstractStringBuilder.append v2, v0
          goto b2
        b2:
          v5 = call StringBuilder.toString v2
          store_static seen v5
          null_check v1
          throw v1
    "#]];

    field_that_every_constructor_sets_is_not_null: "
        static class Box { final Object early = new Object(), late; Box() { late = this.early == null ? null : new Object(); } }
        static class Leaky { final boolean saw = look(); final Object own = new Object(); boolean look() { return own == null; } }
        static Object instances() { return List.of(new Box(), new Leaky()); }
        static boolean f(Box box, Leaky leaky) { return box.early == null | leaky.own == null; }
    " => expect![[r#"
        b0(v0: ref, v1: ref):
          null_check v0
          null_check v1
          v2 = load_field Leaky.own v1
          v3 = ne v2, null
          v4 = select v3, 0, 1
          goto b1(v4)
        b1(v5: int):
          return v5
    "#]];

    call_on_a_field_with_two_classes_needs_no_dispatch: "
        static class One implements java.util.function.IntSupplier { public int getAsInt() { return 1; } }
        static class Two implements java.util.function.IntSupplier { public int getAsInt() { return 2; } }
        static class Other implements java.util.function.IntSupplier { public int getAsInt() { return 3; } }
        static java.util.function.IntSupplier chosen;
        static Object instances() { chosen = new One(); chosen = new Two(); return new Other(); }
        static int f() { return chosen.getAsInt(); }
    " => expect![[r#"
        b0:
          v0 = load_static chosen
          null_check v0
          v1 = has_class One v0
          v2 = select v1, 1, 2
          goto b1(v2)
        b1(v3: int):
          return v3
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
