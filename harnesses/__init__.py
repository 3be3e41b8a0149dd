"""Language models as designers. No Qt and no database: `contract` says what the studio must provide."""
