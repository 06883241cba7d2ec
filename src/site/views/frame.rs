//! The variable `page_frame`: markup that all the pages of one folder share, made once.

use tera::Value;

use crate::site::page::{Page, view};

pub fn of(page: &Page) -> Value {
    let site = page.writer.site;
    let make = || {
        let it = view! { site: site.shared.site, root: page.href("") };
        let part = |name| Value::safe_string(&page.component(name, it.clone()));
        view! {
            assets: part("frame_assets"),
            top: part("frame_top"),
            notices: part("frame_notices"),
            edition: part("frame_edition"),
            bottom: part("frame_bottom"),
        }
    };
    site.shared.frames[usize::from(page.is_in_folder())].get_or_init(make).clone()
}
