use super::{ZoctreeRegion, handle};
use crate::array::{ZoctreeArray, deliver};
use crate::constants::{connectivity_of, state_of};
use crate::input::{ZoctreeTable, slice};
use crate::status::{ZoctreeStatus, guard, required};
use std::mem::MaybeUninit;
use zoctree_flat::Components;

/// The connected parts of a region, largest first. A part's place in that order is its label.
pub struct ZoctreeComponents(Components);

/// Finds the connected sets of the cells in `state`: full for the solid, or empty for the void.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_components(
    region: Option<&ZoctreeRegion>,
    state: u8,
    connectivity: u32,
    components: Option<&mut MaybeUninit<Box<ZoctreeComponents>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, components);
        let found =
            region.0.components(state_of("state", state)?, connectivity_of(connectivity)?)?;
        components.write(Box::new(ZoctreeComponents(found)));
        Ok(())
    })
}

/// Frees the components.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_components_free(components: Option<Box<ZoctreeComponents>>) {
    drop(components);
}

/// The volume (`f64`) and the box (`f64`) of each part, and for each axis whether it touches both
/// of the grid's walls (`boolean`).
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_components_measure(
    components: Option<&ZoctreeComponents>,
    volumes: Option<&mut MaybeUninit<ZoctreeArray>>,
    bounds: Option<&mut MaybeUninit<ZoctreeArray>>,
    spans: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(components, volumes, bounds, spans);
        let parts = &components.0;
        deliver([volumes, bounds, spans], [parts.volumes(), parts.bounds(), parts.spans()]);
        Ok(())
    })
}

/// The label (`u32`) of the part at each point, or `ZOCTREE_NONE`.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_components_label_batch(
    components: Option<&ZoctreeComponents>,
    points: ZoctreeTable,
    labels: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(components, labels);
        deliver([labels], [components.0.label(points.get("points")?)?]);
        Ok(())
    })
}

/// Makes the region whose full cells are those of the parts with these labels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zoctree_components_region(
    components: Option<&ZoctreeComponents>,
    labels: *const u32,
    count: usize,
    region: Option<&mut MaybeUninit<Box<ZoctreeRegion>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(components, region);
        // SAFETY: C gives `count` labels.
        region.write(handle(components.0.region(unsafe { slice("labels", labels, count) }?)?));
        Ok(())
    })
}
