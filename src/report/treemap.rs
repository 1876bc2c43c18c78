//! Draws a tree of sizes as nested tiles, by the squarified layout of Bruls, Huizing and van Wijk, and lists it below.

use std::fmt::{self, Write};

use indicatif::DecimalBytes;

use super::Text;
use super::sizes::Part;

/// In pixels at the page's full width. Tiles are placed in percent, so the map scales.
const MAP: Rectangle = Rectangle { x: 0.0, y: 0.0, width: 1200.0, height: 675.0 };
/// What a group's title and border take from its tile, as in the style sheet.
const FRAME: (f64, f64) = (6.0, 22.0);
/// Smaller parts share a tile.
const LEAST_AREA: f64 = 250.0;
const LISTED_PARTS: usize = 200;

#[derive(Clone, Copy, Debug)]
struct Rectangle {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

pub fn write(page: &mut String, root: &Part) -> fmt::Result {
    page.push_str("<div class=map>\n");
    write_tiles(page, root, MAP, true)?;
    page.push_str("</div>\n");
    for area in root.parts.iter().filter(|area| !area.parts.is_empty()) {
        writeln!(page, "<details><summary>{} <small>{}</small></summary><table>", Text(&area.name), size(area))?;
        let mut leaves = area.leaves();
        leaves.sort_by_key(|leaf| std::cmp::Reverse(leaf.size));
        for leaf in leaves.iter().take(LISTED_PARTS) {
            writeln!(page, "<tr><td>{}<td>{}", Text(&leaf.name), size(leaf))?;
        }
        if let Some(others) = leaves.get(LISTED_PARTS..).filter(|others| !others.is_empty()) {
            let others = Part::sum_of_small(others.iter().copied());
            writeln!(page, "<tr><td>{}<td>{}", others.name, size(&others))?;
        }
        page.push_str("</table></details>\n");
    }
    Ok(())
}

fn size(part: &Part) -> DecimalBytes {
    DecimalBytes(part.size)
}

fn write_tiles(page: &mut String, group: &Part, room: Rectangle, is_root: bool) -> fmt::Result {
    let scale = room.width * room.height / group.size as f64;
    let (large, small) = group.parts.split_at(group.parts.partition_point(|it| it.size as f64 * scale >= LEAST_AREA));
    let others = (small.len() > 1).then(|| Part::sum_of_small(small.iter()));
    let parts: Vec<&Part> = large.iter().chain(others.as_ref().or(small.first())).collect();
    let areas: Vec<f64> = parts.iter().map(|part| part.size as f64 * scale).collect();

    for (index, (part, tile)) in parts.into_iter().zip(squarify(&areas, room)).enumerate() {
        let inside = Rectangle { x: 0.0, y: 0.0, width: tile.width - FRAME.0, height: tile.height - FRAME.1 };
        let is_group = !part.parts.is_empty() && inside.width.min(inside.height) > FRAME.1;
        let label = format!("{} {}", Text(&part.name), size(part));
        let [left, width] = [tile.x, tile.width].map(|it| 100.0 * it / room.width);
        let [top, height] = [tile.y, tile.height].map(|it| 100.0 * it / room.height);
        let hue = if is_root { format!(";--hue:{}", 210 + 137 * index) } else { String::new() };
        write!(page, "<div class=\"tile{}\" title=\"{label}\" ", if is_group { " group" } else { "" })?;
        write!(page, "style=\"left:{left:.2}%;top:{top:.2}%;width:{width:.2}%;height:{height:.2}%{hue}\">")?;
        if tile.width > 2.0 * FRAME.1 && tile.height > FRAME.1 - 4.0 {
            let short = part.name.strip_prefix(&group.name).and_then(|rest| rest.strip_prefix(['.', '/']));
            write!(page, "{} {}", Text(short.unwrap_or(&part.name)), size(part))?;
        }
        if is_group {
            page.push_str("<div class=inside>\n");
            write_tiles(page, part, inside, false)?;
            page.push_str("</div>");
        }
        page.push_str("</div>\n");
    }
    Ok(())
}

/// Cuts `room` into rectangles of these areas, which are positive and fill it. Falling areas give the squarest ones.
fn squarify(mut areas: &[f64], mut room: Rectangle) -> Vec<Rectangle> {
    let mut tiles = Vec::new();
    while !areas.is_empty() {
        let side = room.width.min(room.height);
        let thickness = |row: &[f64]| row.iter().sum::<f64>() / side;
        let worst_ratio = |row: &[f64]| {
            let square = thickness(row).powi(2);
            row.iter().map(|area| f64::max(square / area, area / square)).fold(1.0, f64::max)
        };
        let gets_worse = |&count: &usize| worst_ratio(&areas[..=count]) > worst_ratio(&areas[..count]);
        let (row, rest) = areas.split_at((1..areas.len()).find(gets_worse).unwrap_or(areas.len()));

        let (thickness, is_column, mut along) = (thickness(row), room.width >= room.height, 0.0);
        for length in row.iter().map(|area| area / thickness) {
            tiles.push(match is_column {
                true => Rectangle { y: room.y + along, width: thickness, height: length, ..room },
                false => Rectangle { x: room.x + along, width: length, height: thickness, ..room },
            });
            along += length;
        }
        room = match is_column {
            true => Rectangle { x: room.x + thickness, width: room.width - thickness, ..room },
            false => Rectangle { y: room.y + thickness, height: room.height - thickness, ..room },
        };
        areas = rest;
    }
    tiles
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_keep_their_areas_and_do_not_overlap() {
        let areas = [6.0, 6.0, 4.0, 3.0, 2.0, 2.0, 1.0];
        let tiles = squarify(&areas, Rectangle { x: 0.0, y: 0.0, width: 6.0, height: 4.0 });
        assert_eq!(tiles.len(), areas.len());
        for (index, (a, area)) in tiles.iter().zip(areas).enumerate() {
            assert!((a.width * a.height - area).abs() < 1e-9, "{a:?}");
            assert!(a.x + a.width < 6.001 && a.y + a.height < 4.001, "{a:?}");
            assert!(a.width.max(a.height) / a.width.min(a.height) < 3.0, "{a:?}");
            for b in &tiles[..index] {
                assert!(b.x + b.width < a.x + 1e-9 || b.y + b.height < a.y + 1e-9, "{a:?} {b:?}");
            }
        }
    }
}
