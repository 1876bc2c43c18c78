//! What stands in for a profile: the receivers that a call probably has, and the library calls that are seldom made.
//!
//! A wrong guess costs speed and nothing else.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::analysis::World;
use crate::ir::{Block, Callee, Comparison, Graph, Op, Terminator};
use crate::model::footprint::note;
use crate::model::{ClassId, Constant, Program};

/// Methods of the class library that only growth, a first use, unlucky hashing or a parallel stream leads to. No names
/// means all.
const SELDOM_CALLED: &[(&str, &[&str])] = &[
    (
        "java/lang/AbstractStringBuilder",
        &["inflateToUTF16", "newCapacity", "ensureCapacityNewCoder", "withText", "withUnit"],
    ),
    ("java/lang/StringLatin1", &["hashCode"]),
    ("java/lang/StringUTF16", &["hashCode"]),
    ("java/util/ArrayDeque", &["grow"]),
    ("java/util/ArrayList", &["grow"]),
    ("java/util/HashMap", &["resize", "treeifyBin"]),
    ("java/util/HashMap$TreeNode", &[]),
    ("java/util/PriorityQueue", &["grow"]),
    ("java/util/concurrent/ConcurrentHashMap", &["helpTransfer", "initTable", "transfer", "treeifyBin"]),
    ("java/util/concurrent/ConcurrentHashMap$TreeBin", &[]),
    ("javaot/bulk/Pieces", &["fold", "poll", "scan"]),
    ("javaot/bulk/Texts", &["longMismatch"]),
    ("javaot/runtime/Copies", &["copyAny", "copyInPiecesOrThrow"]),
    ("java/util/stream/AbstractPipeline", &["hasAnyStateful", "opEvaluateParallel"]),
    ("java/util/stream/FindOps$FindOp", &["evaluateParallel"]),
    ("java/util/stream/ForEachOps$ForEachOp", &["evaluateParallel"]),
    ("java/util/stream/MatchOps$MatchOp", &["evaluateParallel"]),
    ("java/util/stream/ReduceOps$ReduceOp", &["evaluateParallel"]),
    ("java/util/stream/TerminalOp", &["evaluateParallel"]),
];

pub fn is_seldom_called(program: &Program, op: Op) -> bool {
    let Op::Call(Callee::Direct(method) | Callee::Virtual(method) | Callee::Interface(method)) = op else {
        return false;
    };
    let (name, holder) = (program.method(method).name, program.class(program.method(method).holder).name);
    SELDOM_CALLED.iter().any(|(class, names)| *class == holder && (names.is_empty() || names.contains(&name)))
}

/// If the block ends by testing how a string is coded, the side for UTF-16. Most text is Latin-1.
pub fn wide_text_side(program: &Program, graph: &Graph, block: Block) -> Option<Block> {
    let Terminator::Branch { condition, then, otherwise } = &graph.blocks[block].terminator else { return None };
    let (mut node, mut sides) = (&graph.values[*condition], [otherwise.target, then.target]);
    if let Op::Compare(comparison @ (Comparison::Eq | Comparison::Ne)) = node.op {
        graph.constant(node.arguments[1]).filter(|&constant| constant == Constant::Int(0))?;
        sides.rotate_left(usize::from(comparison == Comparison::Eq));
        node = &graph.values[node.arguments[0]];
    }
    let (holder, wide) = match node.op {
        Op::LoadField(field) if program.field(field).name == "coder" => (program.field(field).holder, sides[1]),
        Op::Call(Callee::Direct(method) | Callee::Virtual(method)) if program.method(method).name == "isLatin1" => {
            (program.method(method).holder, sides[0])
        }
        _ => return None,
    };
    (program.class(holder).package() == "java/lang").then_some(wide)
}

/// The class library has many implementations of most interfaces, but an application mostly uses those that it makes.
pub struct Favourites {
    /// How many places in the application make each class. Its own classes have at least one.
    sites: SecondaryMap<ClassId, u32>,
    /// For each type: the sites of all its subtypes, and the two subtypes with the most.
    ranking: SecondaryMap<ClassId, (u32, SmallVec<ClassId, 3>)>,
}

impl Favourites {
    pub fn new(program: &Program, world: &World) -> Favourites {
        let is_own = |class: ClassId| !program.class(class).is_platform();
        let mut sites = SecondaryMap::<ClassId, u32>::new();
        for graph in world.methods.values().filter(|graph| is_own(program.method(graph.method).holder)) {
            for node in graph.values.values() {
                if let Op::New(class) = node.op {
                    sites[class] += 1;
                }
            }
        }
        let mut ranking = SecondaryMap::<ClassId, (u32, SmallVec<ClassId, 3>)>::new();
        for &class in &world.instantiated {
            sites[class] = sites[class].max(is_own(class).into());
            for supertype in super::hierarchy::supertypes(program, class).filter(|_| sites[class] > 0) {
                let (total, best) = &mut ranking[supertype];
                *total += sites[class];
                best.insert(best.partition_point(|&other| sites[other] >= sites[class]), class);
                best.truncate(2);
            }
        }
        Favourites { sites, ranking }
    }

    pub fn is_made_by_application(&self, class: ClassId) -> bool {
        self.sites[class] > 0
    }

    /// The classes to bet on for an instance of the type.
    pub fn of(&self, class: ClassId) -> &[ClassId] {
        note(class);
        let (total, best) = &self.ranking[class];
        let share = |count: usize| best.iter().take(count).map(|&class| self.sites[class]).sum::<u32>();
        let count = if share(2) == *total { 2 } else { usize::from(2 * share(1) > *total) };
        &best[..count.min(best.len())]
    }
}
