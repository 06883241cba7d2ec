//! Values from files that are not text lead to their row and column.

use std::sync::Arc;

use parquet::data_type::Int32Type;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use super::page::{Page, build, publishes};
use crate::harness::{Dir, entry, plan_with};

fn scores(values: &[i32]) -> Vec<u8> {
    let schema = Arc::new(parse_message_type("message m { required int32 score; }").unwrap());
    let mut file = SerializedFileWriter::new(Vec::new(), schema, Arc::default()).unwrap();
    let mut group = file.next_row_group().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<Int32Type>().write_batch(values, None, None).unwrap();
    column.close().unwrap();
    group.close().unwrap();
    file.into_inner().unwrap()
}

#[test]
fn a_live_value_and_a_working_lead_to_the_row_and_column() {
    let live = entry("a", "definition = '`= m[1].score`'\ndata = { m = 'm.parquet' }");
    let project = Dir::project(&format!("publish = 'files'\nrepo_url = 'https://github.com/lab/book'\n{live}"));
    project.seal("s", &plan_with("", "m.parquet", "r[2].score > 50"));
    project.write("m.parquet", scores(&[31_337, 42, 77])).commit();
    project.run(&["record", "s"]).says("pass, prospective");
    project.commit();
    build(&project);
    assert!(project.read("site/entry/a.html").contains("m.parquet, row 2, column score at "));
    assert!(project.read("site/study/s.html").contains("m.parquet, row 3, column score at "));
    Page::of(&project, "entry/a.html").part("definition").follow(&project).shows("row 2, column score: [1].score = 42");
    for absent in ["PAR1", "31337", "m.parquet#L"] {
        assert!(!publishes(&project, absent), "{absent}");
    }
}

#[test]
fn a_panic_in_the_decoder_is_a_quiet_refusal() {
    let (project, mut file) = (Dir::new(), scores(&[1]));
    // The footer says that the first page is at offset 4. This makes that negative.
    let offsets: Vec<usize> = memchr::memmem::find_iter(&file, b"\x26\x08").collect();
    offsets.into_iter().for_each(|at| file[at + 1] = 7);
    let run = project.write("m.parquet", file).ends(1, &["eval", "len(m)", "m=m.parquet"]);
    run.says("`m.parquet` cannot be read as Parquet: it is damaged or cut short (its parts do not fit together)");
    assert!(!run.stderr.contains("panic"), "{}", run.stderr);
}
