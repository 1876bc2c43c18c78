//! Java's checks, and the type tests behind casts. A check that fails branches to a cold block that throws, or faults.

use std::mem::offset_of;
use std::ops::Range;

use anyhow::{Context, Result, bail};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};
use javaot_abi::klass::{self, Klass};
use javaot_abi::memory::NULL_PAGE_SIZE;
use javaot_abi::object::{ARRAY_LENGTH_OFFSET, init_state};
use javaot_abi::stubs;

use super::{Lowering, NULL_ACCESS};
use crate::ir::{self, Op};
use crate::model::{ClassId, Helper, Kind};

/// An interface whose implementers fill more ranges of Klasses than this is tested by its bit.
const MAX_RANGES: usize = 2;

/// The word that a null check has loaded, for the operation right after it.
#[derive(Clone, Copy)]
pub struct Probe {
    /// The object, the offset and the position of that operation.
    pub key: (Value, i32, u32),
    pub word: Value,
}

impl Lowering<'_> {
    /// A null check that has no handler in this method needs no branch: the runtime turns the fault into a throw.
    pub(super) fn check_null_by_load(&mut self, check: ir::Value) -> Result<()> {
        let checked = self.graph.values[check].arguments[0];
        let next = self
            .upcoming
            .first()
            .map(|&next| &self.graph.values[next])
            .filter(|next| next.arguments.first() == Some(&checked));
        let offset = match next.map(|next| next.op) {
            Some(Op::ArrayLength) => ARRAY_LENGTH_OFFSET,
            Some(Op::LoadField(field) | Op::StoreField(field)) => Some(self.inputs.program.field(field).offset & !3)
                .filter(|&offset| offset < NULL_PAGE_SIZE)
                .unwrap_or(0),
            _ => 0,
        } as i32;
        let object = self.operand(checked)?;
        // Cranelift never merges a `uload32` into its user, which would lose the source location.
        let word = self.ins().uload32(MemFlagsData::new().with_trap_code(Some(NULL_ACCESS)), object, offset);
        self.mark_site(self.cursor.func.dfg.value_def(word).unwrap_inst());
        self.probe = Some(Probe { key: (object, offset, self.position + 1), word });
        self.drop_dead_references();
        Ok(())
    }

    pub(super) fn check(&mut self, op: Op, operands: &[Value]) -> Result<()> {
        match op {
            Op::NullCheck | Op::ZeroCheck => {
                let helper = if op == Op::NullCheck { Helper::NullPointer } else { Helper::DivisionByZero };
                let failed = self.throw_block(helper, |_| []);
                self.leave_if_zero(operands[0], failed);
            }
            Op::BoundsCheck => {
                let failed = self.throw_block(Helper::ArrayIndex, |_| [operands[0], operands[1]]);
                let outside = self.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, operands[0], operands[1]);
                self.leave_if(outside, failed);
            }
            Op::SizeCheck => {
                let failed = self.throw_block(Helper::NegativeArraySize, |_| [operands[0]]);
                let negative = self.ins().icmp_imm_s(IntCC::SignedLessThan, operands[0], 0);
                self.leave_if(negative, failed);
            }
            Op::CastCheck(class) | Op::ImplementsCheck(class) => {
                let is_cast = matches!(op, Op::CastCheck(_));
                let helper = if is_cast { Helper::ClassCast } else { Helper::NotAnImplementer };
                let mirror = self.mirror_address(class)?;
                let failed = self.throw_block(helper, |this| [operands[0], this.address(mirror)]);
                let passed = self.new_block();
                if is_cast && self.probe.is_none_or(|probe| probe.key != (operands[0], 0, self.position)) {
                    self.leave_if_zero(operands[0], passed);
                }
                self.branch_on_type(operands[0], class, passed, failed)?;
                self.switch_to(passed);
            }
            Op::StoreCheck => self.check_store(operands[0], operands[1]),
            Op::InitCheck(class) => self.check_initialized(class)?,
            _ => bail!("it is no check"),
        }
        Ok(())
    }

    fn check_initialized(&mut self, class: ClassId) -> Result<()> {
        let program = self.inputs.program;
        let field = program.declared_field(program.known.class, "initState").context("Class has no initState")?;
        let mirror = self.mirror_address(class)?;
        let address = self.address(mirror + program.field(field).offset);
        let state = self.ins().atomic_load(I8, MemFlagsData::trusted(), address);
        let pending = self.ins().icmp_imm_u(IntCC::NotEqual, state, i64::from(init_state::INITIALIZED));
        let slow = self.cold_block();
        self.leave_if(pending, slow);
        self.rejoin(slow, None, |this| {
            let mirror = this.address(mirror);
            this.call_helper(Helper::InitializeClass, &[mirror]);
            None
        });
        Ok(())
    }

    /// The range of the component's Klass settles most stores, those into an `Object[]` among them.
    fn check_store(&mut self, array: Value, value: Value) {
        let (passed, slow) = (self.new_block(), self.cold_block());
        let failed = self.throw_block(Helper::ArrayStore, |_| [value]);
        self.leave_if_zero(value, passed);
        let array_klass = self.klass_of(array);
        let component = self.load_from_image(array_klass, offset_of!(Klass, component));
        let klass = self.klass_of(value);
        if !self.prefers_size() {
            let below = self.ins().icmp(IntCC::UnsignedLessThan, klass, component);
            self.leave_if(below, slow);
            let end = self.load_from_image(component, offset_of!(Klass, subclasses_end));
            let above = self.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, klass, end);
            self.branch(above, slow, passed);
            self.switch_to(slow);
        }
        let is_subtype = self.call_c(stubs::IS_SUBTYPE, &[klass, component], Kind::Int);
        self.branch(is_subtype, passed, failed);
        self.switch_to(passed);
    }

    pub(super) fn instance_of(&mut self, object: Value, class: ClassId) -> Result<Value> {
        let (yes, no, done) = (self.new_block(), self.new_block(), self.new_block());
        self.leave_if_zero(object, no);
        self.branch_on_type(object, class, yes, no)?;
        for (block, answer) in [(yes, 1), (no, 0)] {
            self.switch_to(block);
            let answer = self.int(answer);
            self.jump(done, &[answer]);
        }
        self.switch_to(done);
        Ok(self.parameter(done, I32))
    }

    pub(super) fn has_class(&mut self, object: Value, class: ClassId) -> Value {
        let Some(place) = self.inputs.layout.klasses.places.get(&class) else { return self.int(0) };
        let klass = self.klass_of(object);
        let wanted = self.address(place.address);
        let same = self.ins().icmp(IntCC::Equal, klass, wanted);
        self.ins().uextend(I32, same)
    }

    /// Ends the block with a test of whether an object, which is not null, is an instance of the type.
    pub(super) fn branch_on_type(&mut self, object: Value, mut target: ClassId, yes: Block, no: Block) -> Result<()> {
        let program = self.inputs.program;
        let object_class = program.known.object;
        if target == object_class {
            self.jump(yes, &[]);
            return Ok(());
        }
        let implementers = self.inputs.layout.klasses.implementers.get(&target);
        if let Some((last, others)) =
            implementers.filter(|ranges| ranges.len() <= MAX_RANGES).and_then(|ranges| ranges.split_last())
        {
            let header = self.header_of(object);
            for range in others {
                let outside = self.is_outside(header, range);
                let inside = self.opposite(outside);
                self.leave_if(inside, yes);
            }
            let outside = self.is_outside(header, last);
            self.branch(outside, no, yes);
            return Ok(());
        }
        let class = program.class(target);
        // A range test can ignore the header's low bits.
        let needs_klass = class.is_array() || self.reads_klass(target);
        let mut klass = if needs_klass { self.klass_of(object) } else { self.header_of(object) };

        // Arrays are covariant, so both sides shed dimensions. What is no array has 0 for a component.
        let mut may_be_zero = false;
        let differs = loop {
            let class = program.class(target);
            let component = class.component().filter(|&component| !program.class(component).is_primitive());
            if may_be_zero && (component.is_some() || self.reads_klass(target)) {
                self.leave_if_zero(klass, no);
            }
            match component {
                Some(component) if component == object_class => {
                    let flags = self.load_from_image(klass, offset_of!(Klass, flags));
                    let mask = self.ins().iconst(I64, i64::from(klass::flags::REFERENCE_ARRAY));
                    break self.lacks_bits(flags, mask);
                }
                Some(component) => {
                    klass = self.load_from_image(klass, offset_of!(Klass, component));
                    (target, may_be_zero) = (component, true);
                }
                None => break self.is_no_subtype(klass, target)?,
            }
        };
        self.branch(differs, no, yes);
        Ok(())
    }

    /// For a target that is a class, an interface or an array of primitives.
    fn is_no_subtype(&mut self, klass: Value, target: ClassId) -> Result<Value> {
        let place = self.inputs.layout.klasses.get(self.inputs.program, target)?;
        if self.inputs.program.class(target).is_interface() {
            let bits = self.load_from_image(klass, offset_of!(Klass, interface_bits));
            let (bits, offset) = self.at_placed_offset(bits, place.interface_number / 8, 0);
            let byte = self.ins().uload8(I32, MemFlagsData::trusted(), bits, offset);
            let mask = self.hole(I32, 1 << (place.interface_number % 8));
            return Ok(self.lacks_bits(byte, mask));
        }
        let is_outside = self.is_outside(klass, &(place.address..place.subclasses_end));
        if !self.reads_klass(target) {
            return Ok(is_outside);
        }
        let superclass = self.load_from_image(klass, offset_of!(Klass, superclass));
        let wanted = self.address(place.address);
        let is_no_child = self.ins().icmp(IntCC::NotEqual, superclass, wanted);
        Ok(self.ins().band(is_outside, is_no_child))
    }

    /// Whether no range of addresses holds all the subtypes: of an interface, or of a class that the runtime extends.
    fn reads_klass(&self, target: ClassId) -> bool {
        self.inputs.program.class(target).is_interface() || self.inputs.world.open_classes.contains(target)
    }

    fn is_outside(&mut self, klass: Value, range: &Range<u32>) -> Value {
        let (back, length) = (self.placed(I64, -i64::from(range.start)), self.placed(I64, range.len() as i64));
        let distance = self.ins().iadd(klass, back);
        self.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, distance, length)
    }

    fn lacks_bits(&mut self, value: Value, bits: Value) -> Value {
        let present = self.ins().band(value, bits);
        self.ins().icmp_imm_s(IntCC::Equal, present, 0)
    }
}
