//! A method that is being verified: its decoded instructions and handlers, and the bound on the work that it may take.

use std::ops::Range;
use std::rc::Rc;

use noak::reader::Attribute;
use noak::reader::attributes::{AttributeContent, Code, RawInstruction as Raw};

use super::frame::Frame;
use super::types::Type;
use super::{VERIFY_ERROR, Verdict, reject, require};
use crate::model::classfile::{ClassFile, Member, malformed};
use crate::model::{Class, Flags, LinkError, Program, Signature};

/// For one method, in slots looked at.
const MOST_WORK: usize = 1 << 29;
/// What it costs to keep a slot, which makes that a bound on memory too.
pub const KEEPING: usize = 32;

pub struct Handler {
    pub covered: Range<u32>,
    pub target: u32,
    pub exception: Type,
}

pub struct Body<'p> {
    pub program: &'p Program,
    pub class: &'p Class,
    pub file: &'p ClassFile,
    pub method: &'p Member,
    pub code: Code<'static>,
    pub bytes: &'static [u8],
    /// By their bytecode indices.
    pub instructions: Rc<[(u32, Raw<'static>)]>,
    pub handlers: Rc<[Handler]>,
    /// `None` for `void`.
    pub result: Option<Type>,
    /// The bytecode index of the instruction in hand.
    pub index: u32,
    work: usize,
}

/// The parameters and the result, unless that is `void`.
pub fn method_types(descriptor: &'static str) -> Verdict<(Vec<Type>, Option<Type>)> {
    let Some(signature) = Signature::parse(descriptor) else {
        return reject(format!("{descriptor} is no method's type"));
    };
    let result = Some(signature.result).filter(|&result| result != "V").map(Type::of).transpose()?;
    Ok((signature.parameters.into_iter().map(Type::of).collect::<Verdict<_>>()?, result))
}

/// The bytes that the contents of a `Code` attribute take (JVMS 4.7.3).
fn size_of_parts(code: &Code, instructions: &[u8]) -> Verdict<usize> {
    let attributes: Verdict<usize> = code.attributes().iter().map(|attribute| Ok(6 + attribute?.content().len())).sum();
    Ok(12 + instructions.len() + 8 * code.exception_handlers().count() + attributes?)
}

impl<'p> Body<'p> {
    pub fn new(
        program: &'p Program,
        class: &'p Class,
        file: &'p ClassFile,
        method: &'p Member,
        attribute: &Attribute<'static>,
    ) -> Verdict<Body<'p>> {
        let AttributeContent::Code(code) = attribute.read_content(file.pool())? else {
            return Err(malformed("The Code attribute is damaged"));
        };
        let bytes = crate::model::link::bytecode(attribute).filter(|bytes| (1..1 << 16).contains(&bytes.len()));
        let bytes = bytes.ok_or_else(|| malformed("The length of the code is out of range"))?;
        if size_of_parts(&code, bytes)? != attribute.content().len() {
            return Err(malformed("The Code attribute has the wrong length"));
        }
        let instructions = code.raw_instructions().map(|item| item.map(|(index, raw)| (index.as_u32(), raw)));
        let instructions = instructions.collect::<Result<_, _>>();
        let instructions = instructions.map_err(|_| LinkError::new(VERIFY_ERROR, "Bad instruction"))?;
        let (result, handlers) = (method_types(method.descriptor)?.1, Rc::default());
        let mut body =
            Body { program, class, file, method, code, bytes, instructions, handlers, result, index: 0, work: 0 };
        body.handlers = body.read_handlers()?;
        Ok(body)
    }

    fn read_handlers(&self) -> Verdict<Rc<[Handler]>> {
        let read = |row: noak::reader::attributes::ExceptionHandler| {
            let (covered, target) = (row.start().as_u32()..row.end().as_u32(), row.handler().as_u32());
            let ends_well = covered.end as usize == self.bytes.len() || self.place_of(covered.end).is_ok();
            if covered.is_empty() || !ends_well || self.place_of(covered.start).and(self.place_of(target)).is_err() {
                return Err(malformed("Illegal exception table range or handler"));
            }
            let exception = row.catch_type().map_or(Ok(Type::THROWABLE), |index| self.class_at(index.as_u16()))?;
            require(exception.is_assignable_to(Type::THROWABLE, self.program)?, "Catch type is no Throwable")?;
            Ok(Handler { covered, target, exception })
        };
        self.code.exception_handlers().map(read).collect()
    }

    /// The position in `instructions` of the one at a bytecode index.
    pub fn place_of(&self, index: u32) -> Verdict<usize> {
        let found = self.instructions.binary_search_by_key(&index, |instruction| instruction.0);
        found.or_else(|_| reject(format!("No instruction starts at {index}")))
    }

    pub fn class_at(&self, constant: u16) -> Verdict<Type> {
        Type::named(as_verdict(self.file.class_name(constant))?)
    }

    pub fn this(&self) -> Type {
        Type::class(self.class.name)
    }

    pub fn entry_frame(&self) -> Verdict<Frame> {
        let is_this_uninitialized = self.method.name == "<init>" && self.class.superclass.is_some();
        let is_static = self.method.flags.contains(Flags::STATIC) || self.method.name == "<clinit>";
        let receiver = (!is_static).then(|| if is_this_uninitialized { Type::UninitializedThis } else { self.this() });
        let arguments = receiver.into_iter().chain(method_types(self.method.descriptor)?.0);
        let locals: Vec<Type> = arguments.flat_map(Type::slots).collect();
        if locals.len() > self.code.max_locals().into() {
            return Err(malformed("Arguments can't fit into locals"));
        }
        Ok(Frame { locals: locals.into(), stack: Vec::new(), is_this_uninitialized })
    }

    /// Counts work. Going over the limit stops the build, since `java` might accept the method.
    pub fn spend(&mut self, work: usize) -> Verdict {
        self.work += work;
        if self.work > MOST_WORK {
            let cause = format!(
                "`{}.{}` has too many locals, branches and handlers to verify",
                self.class.name, self.method.name
            );
            self.program.fail(crate::problem::problem(cause, "split the method into smaller ones"));
        }
        require(self.work <= MOST_WORK, "The method is too complex")
    }
}

/// An instruction that names the wrong kind of constant is the verifier's business, not a fault of format.
pub fn as_verdict<T>(constant: Result<T, LinkError>) -> Verdict<T> {
    constant.map_err(|error| LinkError { exception: VERIFY_ERROR, ..error })
}
