//! Claims ledgers in Markdown.

use crate::records::claims;
use crate::records::standing::Vocabulary;

const SEEDS: [&str; 3] = [
    "# Claims\n\n| ID | Claim | Class |\n|---|---|---|\n| **A-1** | $|x| < 1$ and `a|b` | [proved] |\n\n\
     | A-2 | a long\nclaim \\| [[id|words]] | not [refuted] |\n| A-3 | b |\nText.\n\n| A-4 | a | b |\n",
    "---\ntitle: x\n---\nOpen\n====\n\nID | Claim | Target class\n-|-|-\nB-1 | \\(a|b\\) | ~~[proved]~~ [void]\n",
    "<!-- | a | b |\n|--|--| -->\n```\n| a | b |\n|--|--|\n```\n## Two {#two}\n> | ID | Claim |\n> |:--|--:|\n> | [C](c.md) | $$x$$ |\n",
];

const TOKENS: &str =
    r"| || \| ` `` ``` ~~~ $ $$ \( \) \[ \] [[ ]] [ ] <!-- --> --- |--|--| # ## > * ~~ {# } not → [proved] [refuted]";

#[test]
fn rows_come_in_order_from_lines_that_exist() {
    super::fuzz("claims", &SEEDS, TOKENS, |bytes| {
        let text = String::from_utf8_lossy(bytes);
        let (ledger, lines) = (claims::read(&text, None, Vocabulary::default()), text.lines().count() as u32);
        assert!(ledger.rows.iter().all(|row| 0 < row.line && row.line <= row.last_line && row.last_line <= lines));
        assert!(ledger.rows.windows(2).all(|pair| pair[0].last_line < pair[1].line));
        assert!(ledger.strays.iter().all(|line| *line <= lines && ledger.rows.iter().all(|row| row.line != *line)));
        let rows = ledger.rows.iter().take(5).map(|row| format!("{:?} {:?}", row.standing, row.ragged));
        rows.chain(ledger.strays.first().map(|_| "stray".to_owned())).collect()
    });
}
