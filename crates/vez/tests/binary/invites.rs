//! `vez invites`, against a running server.

use std::fs;

use crate::harness::*;
use crate::identity::CPF;

fn import(server: &Server, file: &str) -> (i32, String) {
    fs::write(server.path("invites.csv"), file).unwrap();
    server.command(&["invites", "import", "drop", "invites.csv"])
}

#[tokio::test]
async fn made_codes_let_in_as_many_as_they_say_however_they_are_typed() {
    let mut server = Server::selling(&[("42", 5)], json!({ "invite_only": true })).await;
    let (status, output) =
        server.command(&["invites", "make", "drop", "--count", "3", "--uses", "2"]);
    let codes = Vec::from_iter(output.lines());
    assert_eq!((status, codes.len(), codes[0].len()), (0, 3, 14));
    server.crash_and_restart().await;

    let join = async |code: &str| server.post("~/place", "", json!({ "invite": code })).await;
    join(codes[0]).await.is(201);
    join(&codes[0].to_lowercase().replace('-', " ")).await.is(201);
    assert!(join(codes[0]).await.bars("invite").contains("no uses left"));
    join("").await.bars("invite");
    assert_eq!(import(&server, &format!("code,uses\n{},0\nPré-venda,9\n", codes[1])).0, 0);
    join(codes[1]).await.bars("invite");
    join("PREVENDA").await.is(201);

    let again = async || {
        send(server.keyed("@/invites", ADMIN, "batch", json!({ "count": 2 }))).await.is(201)
    };
    assert_eq!((again().await, &server.stats().await["invites"]), (again().await, &json!(6)));
}

#[tokio::test]
async fn a_registered_list_is_taken_whole_or_not_at_all() {
    let server =
        Server::selling(&[("42", 5)], json!({ "invite_only": true, "identity": ["cpf"] })).await;
    let join = async |cpf: &str| server.post("~/place", "", json!({ "cpf": cpf })).await;
    let (status, output) = import(&server, &format!("Nome;CPF\nAna;{CPF}\nBia;1,23457E+10\n"));
    assert!(status == 1 && output.contains("line 3: cpf: a spreadsheet shortened"), "{output}");
    let (status, output) = import(&server, "email\nana@x.example\n");
    assert!(
        status == 1 && output.contains("line 2: the row has no code, nor a detail"),
        "{output}"
    );
    join(CPF).await.bars("invite");

    let list = format!("Nome;CPF\nAna;{CPF}\nAna;{CPF}\nBia;1234567890\n");
    assert_eq!(
        import(&server, &list),
        (0, "Added or changed 2 invites; 0 were already there.\n".to_owned())
    );
    assert_eq!(import(&server, &list).1, "Added or changed 0 invites; 2 were already there.\n");
    for cpf in [CPF, CPF, "012.345.678-90"] {
        join(cpf).await.is(201);
    }
    join("529.982.247-25").await.bars("invite");
}
