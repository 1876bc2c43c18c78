//! Generates a Java program from a seed, and holds what it prints when optimised against what it prints under `java`.
//!
//! The programs are dense in what an optimiser gets wrong: overflow, NaN, aliasing, failing checks inside loops and
//! handlers, objects that sometimes escape, and calls with several targets. `JAVAOT_TEST_SEEDS=10..20` tries others.

use std::fs;
use std::process::Command;

use crate::support::{JDK, compile_java, javaot, scratch, succeed};

const METHODS: usize = 120;

const FIXED_PART: &str = r#"
    static class Cell { int n; byte b; long w; Cell next; Cell(int n) { this.n = n; } int get(int k) { return n + k; } }
    static class Twice extends Cell { Twice(int n) { super(n); } @Override int get(int k) { return n++ * 2 - k; } }
    static final class Thrower extends Twice {
        Thrower(int n) { super(n); }
        @Override synchronized int get(int k) { if (k > n) throw new IllegalStateException(); return b; }
    }
    record Pair(int left, long right) { Pair shift(int by) { return new Pair(left + by, right ^ by); } }
    static final int[] NUMBERS = {0, 1, -1, 2, 3, 7, 8, 100, Integer.MAX_VALUE, Integer.MIN_VALUE, -128, 65535, 5};
    static int total;
    static Cell kept;
    static boolean isIn(int i, int n) { return i >= 0 && i < n; }
    static Cell pick(int k, Cell c) { return (k & 3) == 0 ? null : (k & 3) == 1 ? c : new Twice(k); }
    static Cell cell(int k) { return k % 7 == 0 ? null : k % 3 == 0 ? new Cell(k) : k % 3 == 1 ? new Twice(k) : new Thrower(k); }
    interface Case { long run(int a, int b, long w, double d, int[] x, int[] y, Cell p, Cell q); }
    static void test(int number, Case body) {
        long hash = 0;
        for (int i = 0; i < 400; i++) {
            int[] x = i % 31 == 0 ? null : java.util.Arrays.copyOf(NUMBERS, i % 13), y = i % 3 == 0 ? x : new int[9];
            Cell p = cell(i), q = i % 4 == 0 ? p : cell(i / 4);
            int a = NUMBERS[i % 13], b = NUMBERS[i / 13 % 13];
            try {
                hash = hash * 31 + body.run(a, b, (long) a * b * i, a / (double) b, x, y, p, q);
            } catch (RuntimeException e) {
                hash = hash * 31 + e.getClass().getName().length();
            }
            hash += total + java.util.Arrays.hashCode(x) + java.util.Arrays.hashCode(y) + (p == null ? 0 : p.n + p.b + p.w);
            hash += kept == null ? 0 : kept.n + kept.b;
        }
        System.out.println(number + " " + hash);
    }
"#;

/// A grammar. In a production, `$X` stands for the symbol `X`, and `#` for a number that is new in that production.
/// Each symbol lists the productions that end the recursion, and then the others.
#[rustfmt::skip]
const GRAMMAR: &[(char, &[&str], &[&str])] = &[
    ('V', &["a", "b", "c"], &[]),
    ('A', &["x", "y", "x", "y", "z"], &[]),
    ('R', &["p", "q", "r", "r"], &[]),
    ('K', &["0", "1", "2", "3", "-1", "7", "8", "31", "32", "255", "-128", "0x7fffffff", "0x80000000"], &[]),
    ('C', &["<", "<=", ">", ">=", "==", "!="], &[]),
    ('O', &["+", "+", "-", "-", "*", "&", "|", "^", "<<", ">>", ">>>"], &[]),
    ('I', &["$V", "$V", "$V", "$K", "$A.length", "$R.n", "$R.b", "total", "t.left()"], &[
        "($I $O $I)", "($I $O $K)", "($V + $K)", "($I / ($V | 0))", "($I % ($V | 0))", "($I / 8)", "($I % 4)", "(-$V)",
        "(short) ($I + 0)", "(byte) ($I + 0)", "(char) ($I + 0)", "(int) ($L + 0L)", "(int) ($D + 0.5)", "$A[$X]",
        "($B ? $I : $I)", "$R.get($I)", "Math.min($I, $I)", "Math.max($I, $I)", "Math.abs($I)", "Integer.bitCount($I)",
        "Integer.valueOf($I).intValue()", "Long.compare($L, $L)", "new Cell($I).get($I)", "new int[] {$I, $I}[$I & 1]",
    ]),
    ('X', &["$V", "0", "1", "($V & 3)"], &["($V & ($A.length - 1))", "($A.length - 1)", "($V % $A.length)", "$I"]),
    ('L', &["w", "$R.w", "t.right()", "Long.MIN_VALUE"], &["($L $O $I)", "($L + $L)", "($L % (w | 0))", "(1L * $I)"]),
    ('D', &["d", "0.0", "Double.NaN"], &["($D - $D)", "($D / $I)", "Math.max($D, -0.0)", "Math.min($D, $D)"]),
    ('B', &["($V $C $V)", "($V $C $K)", "($R == null)", "($R == $R)", "($R instanceof Twice)"], &[
        "($I $C $I)", "($L $C $L)", "($D $C $D)", "($B && $B)", "($B || $B)", "!$B", "isIn($I, $I)",
    ]),
    ('S', &[
        "$V = $I;", "$V += $I;", "$V++;", "w ^= $L;", "d = $D;", "$A[$X] = $I;", "$R.n = $I;", "$R.b += (byte) ($I + 0);",
        "$R.w = $L;", "total += $I;", "t = t.shift($I);", "r = new Cell($I);", "r = pick($I, $R);", "if ($B) kept = $R;",
        "if ($B) return $I;", "$R.next = $R;", "if ($B) r = $R.next;", "if ($B) throw new IllegalArgumentException();",
    ], &[
        "$S $S", "$S $S $S", "if ($B) { $S }", "if ($B) { $S } else { $S }",
        "for (int i# = 0; i# < $A.length; i#++) { c += $A[i#]; $S }",
        "for (int i# = $A.length - 1; i# >= 0; i#--) { $A[i#] ^= $I; if ($B) continue; $S }",
        "for (int i# = $I, n# = 0; i# $C $V && n# < 9; i# += $K, n#++) { if ($B) break; c ^= i# $O $K; $S b += $A[i#]; }",
        "for (int i# = $V & 3; i# <= ($V & 7); i#++) { a += i# $C $K ? $I : $A[i# - 1]; }",
        "try { $S } catch (NullPointerException | ArithmeticException e#) { $S }",
        "try { $S $S } catch (RuntimeException e#) { c++; }", "try { $S } finally { total += $V; }",
        "switch ($I & 7) { case 0: $S break; case 1: case 2: $S break; case 5: c--; break; default: $S }",
        "synchronized ($R) { $S }",
        "{ Cell o# = new Twice($I); $S o#.b = (byte) ($I + 0); if ($B) o#.n += $I; c += o#.get($I); if ($B) kept = o#; }",
        "{ Cell o# = new Cell(a); for (int i# = 0; i# < 3; i#++) { try { o#.n += $I; $S } catch (Exception e#) { o#.w++; } } w += o#.n + o#.w; }",
    ]),
];

struct Generator {
    random: fastrand::Rng,
    names: u32,
    text: String,
}

impl Generator {
    fn expand(&mut self, production: &str, depth: u32) {
        self.names += 1;
        let production = production.replace('#', &self.names.to_string());
        let mut letters = production.chars();
        while let Some(letter) = letters.next() {
            if letter != '$' {
                self.text.push(letter);
                continue;
            }
            let symbol = letters.next().unwrap();
            let (_, leaves, others) = GRAMMAR.iter().find(|rule| rule.0 == symbol).unwrap();
            let recurses = !others.is_empty() && self.random.u32(0..6) >= depth;
            let chosen = *self.random.choice(if recurses { *others } else { *leaves }).unwrap();
            self.expand(chosen, depth + 2);
        }
    }
}

fn program(seed: u64) -> String {
    let mut generator = Generator { random: fastrand::Rng::with_seed(seed), names: 0, text: String::new() };
    for number in 0..METHODS {
        generator.text += &format!("test({number}, (a, b, w, d, x, y, p, q) -> {{ ");
        generator
            .expand("int c = $K; int[] z = new int[4]; Cell r = new Cell(b); Pair t = new Pair(a, w); $S $S $S ", 0);
        generator.text += "return a + 31L * b + 961L * c + w + t.left() + z[1] + Double.doubleToLongBits(d); });\n";
    }
    format!("class Generated {{ {FIXED_PART} public static void main(String[] args) {{\n{}}} }}", generator.text)
}

#[test]
fn random_programs_print_what_they_do_under_java() {
    let seeds = std::env::var("JAVAOT_TEST_SEEDS").unwrap_or("0..1".to_owned());
    let (first, end) = seeds.split_once("..").expect("the seeds are a range");
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let folder = scratch("random_programs");
        let (source, executable) = (folder.join("Generated.java"), folder.join("generated"));
        fs::write(&source, program(seed)).unwrap();
        compile_java([source], &[], &folder);
        let mut build = javaot();
        build.env("JAVAOT_VERIFY", "1").args(["build", "--main-class", "Generated", "-cp"]).arg(&folder);
        succeed(build.arg("-o").arg(&executable));
        let expected = succeed(Command::new(JDK.tool("java")).args(["-Xint", "-cp"]).arg(&folder).arg("Generated"));
        let outputs =
            [expected, succeed(&mut Command::new(executable))].map(|it| String::from_utf8(it.stdout).unwrap());
        assert_eq!(outputs[1].lines().count(), METHODS);
        let difference = outputs[0].lines().zip(outputs[1].lines()).find(|(expected, actual)| expected != actual);
        assert_eq!(difference, None, "with the seed {seed}, in {}", folder.display());
    }
}
