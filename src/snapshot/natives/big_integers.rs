//! The inner loops of `BigInteger` multiplication. `BigDecimal`'s initialiser alone would spend its budget in them.

use super::{Area, Arguments};
use crate::model::Constant;
use crate::snapshot::interpreter::{Outcome, Vm};
use crate::snapshot::machine::Machine;

pub const NATIVES: Area = &[
    ("java/math/BigInteger.implMultiplyToLen", |machine, arguments| multiply(machine, arguments, [0, 2], 4)),
    ("java/math/BigInteger.implSquareToLen", |machine, arguments| multiply(machine, arguments, [0, 0], 2)),
];

/// Takes the positions of the factors, each followed by its length, and of the array for the product.
fn multiply(machine: &mut Machine, arguments: Arguments, factors: [usize; 2], result: usize) -> Outcome<Constant> {
    let (left, right) = (digits(machine, arguments, factors[0])?, digits(machine, arguments, factors[1])?);
    machine.spend_steps((left.len() * right.len() / 4) as u64)?;
    // The most significant digit comes first.
    let mut product = vec![0u32; left.len() + right.len()];
    for (row, &factor) in left.iter().enumerate().rev() {
        let mut carry = 0;
        for (sum, &digit) in product[row + 1..].iter_mut().zip(&right).rev() {
            let total = u64::from(factor) * u64::from(digit) + u64::from(*sum) + carry;
            (*sum, carry) = (total as u32, total >> 32);
        }
        product[row] = carry as u32;
    }
    let array = arguments.object(machine, result)?;
    (0..).zip(product).try_for_each(|(index, digit)| machine.put_element(array, index, Constant::Int(digit as i32)))?;
    Ok(Constant::Object(array))
}

fn digits(machine: &mut Machine, arguments: Arguments, position: usize) -> Outcome<Vec<u32>> {
    let array = arguments.object(machine, position)?;
    let digit = |index| Ok(Arguments(&[machine.get_element(array, index)?]).int(0) as u32);
    (0..arguments.int(position + 1) as u32).map(digit).collect()
}
