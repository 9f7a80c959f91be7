use super::{assert_says, shardlab};

const PAGE: &str = r#"
```sql shardlab cluster=shop hidden
CREATE TABLE t (a int) DISTRIBUTED BY (a);
```

````md
```sql shardlab
only shown
```
````

```{.sql .shardlab data-cluster="shop" data-shards="2"}
SELECT 1 / (3 - count(*)) / (count(*) - 1) FROM shardlab_shards;
```

```sql,shardlab,fails
SELECT * FROM t;
```

<shard-lab cluster="shop">
  <pre hidden>INSERT INTO t VALUES (1)</pre>
  <pre>SELECT a FROM t WHERE a &lt; 2</pre>
</shard-lab>
"#;

#[test]
fn examples_share_only_the_cluster_that_they_name() {
    assert_eq!(shardlab("check -", PAGE).succeeded().stdout, "stdin: 4 examples, 0 failed\n");
}

#[test]
fn a_failure_names_the_line_of_the_page() {
    let output = shardlab("check -", &PAGE.replace("SELECT a FROM", "SELECT b FROM").replace(",fails", ""));
    assert_eq!((output.code, output.stdout.as_str()), (1, "stdin: 4 examples, 2 failed\n"));
    assert_says(&output.stderr, "stdin:17:15");
    assert_says(&output.stderr, "stdin:22:");
}

#[test]
fn an_example_that_should_fail_must() {
    assert_says(&shardlab("check -", "```sql shardlab fails\nSELECT 1\n```").stderr, "but it succeeds");
}

#[test]
fn the_examples_in_our_own_docs_run() {
    let pages =
        [".", "docs", "docs/course"].into_iter().flat_map(|folder| std::fs::read_dir(folder).unwrap());
    let pages = pages.map(|entry| entry.unwrap().path());
    for page in pages.filter(|path| path.extension().is_some_and(|extension| extension == "md")) {
        let output = shardlab("check -", &std::fs::read_to_string(&page).unwrap());
        assert_eq!(output.code, 0, "{}: {}", page.display(), output.stderr);
    }
}
