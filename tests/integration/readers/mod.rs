//! Damages sound files at random, and gives them to their readers. The sound ones stay in `target/tmp/seeds/<reader>`.

mod targets;

use std::fs;
use std::panic::catch_unwind;

use fastrand::Rng;

use crate::support::{compile_java, project, scratch};

const MUTANTS: u64 = 2000;

const MANIFEST: &str = "Main-Class: org.acme.\r\n Main\r\nMulti-Release: true\r\n\r\nName: a/\r\nSealed: true\r\n";
const REPLAY: &str = "javaot-replay 1\nmethod rounds=1 a/Main.sum()I\n  @1 guess a/List.size()I\n    if a/Chain
  @9 inline repeat=1 a/Main.area()D\n    @4 split late=1 a/Shape.area()D\n";
const HOTSPOT_REPLAY: &str = "ciMethod java/lang/String length ()I 10 0 5 0 -1
ciMethodData java/lang/String length ()I 2 5 orig 2 1 0 data 16 0x10007 0x3 0x20 0x4 0x50005 0x0 0x1234 0x7 0x0 0x0 \
0x60008 0x2 0x1 0x30 0x9 0x0 oops 1 6 @bci a/B c ()V 25 <appendix> argL0 ; methods 0
compile java/lang/String length ()I -1 4\n";
const METADATA: &str = r#"{"reflection": [{"type": "java.util.BitSet[]", "allDeclaredFields": true, "unsafeAllocated": true,
    "methods": [{"name": "get"}]}, {"name": "[[I"}]}"#;

/// Numbers at which sums and conversions go wrong.
const EXTREMES: [&str; 5] = ["0", "-1", "65535", "4294967295", "18446744073709551615"];

fn seeds(target: &str) -> Vec<Vec<u8>> {
    match target {
        "manifest" => vec![MANIFEST.into()],
        "profile" => vec![fs::read(project().join("tests/profiles/version-1.profile")).unwrap()],
        "replay" => vec![REPLAY.into()],
        "hotspot_replay" => vec![HOTSPOT_REPLAY.into()],
        "metadata" => vec![METADATA.into()],
        _ => {
            let folder = scratch("readers");
            compile_java([project().join("tests/verifier/Subject.java")], &[], &folder);
            let current = fs::read(folder.join("Subject.class")).unwrap();
            // The last version that is verified by inference, if its stack maps fail.
            let mut old = current.clone();
            old[7] = 50;
            vec![current, old]
        }
    }
}

fn damage(bytes: &mut Vec<u8>, random: &mut Rng) {
    let start = random.usize(..bytes.len());
    let piece = start..bytes.len().min(start + random.usize(1..20));
    match random.u8(..8) {
        0 if piece.len() < bytes.len() => _ = bytes.drain(piece),
        1 => _ = bytes.splice(start..start, bytes[piece].to_vec()),
        2 => {
            let digits = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            bytes.splice(start..start + digits, random.choice(EXTREMES).unwrap().bytes());
        }
        3 | 4 => bytes[start] = bytes[start].wrapping_add(1),
        5 => bytes[start] = bytes[random.usize(..bytes.len())],
        _ => bytes[start] = random.u8(..),
    }
}

#[test]
fn readers_accept_or_refuse_damaged_files_without_a_panic() {
    for (name, read) in targets::TARGETS {
        let (folder, seeds) = (scratch(format!("seeds/{name}")), seeds(name));
        assert!(read(&seeds[0]), "{name} refuses a sound file");
        (0..).zip(&seeds).for_each(|(index, seed)| fs::write(folder.join(index.to_string()), seed).unwrap());
        let accepted = (0..MUTANTS).filter(|&number| {
            let mut random = Rng::with_seed(number);
            let mut bytes = random.choice(&seeds).unwrap().clone();
            (0..random.u8(1..4)).for_each(|_| damage(&mut bytes, &mut random));
            catch_unwind(|| read(&bytes)).unwrap_or_else(|_| {
                fs::write(folder.join("fatal"), &bytes).unwrap();
                panic!("{name} cannot cope with `fatal` in {}", folder.display())
            })
        });
        let accepted = accepted.count() as u64;
        assert!((1..MUTANTS).contains(&accepted), "{name} accepts {accepted} of {MUTANTS}");
    }
}
