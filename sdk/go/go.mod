module vez.example/vez

go 1.19
