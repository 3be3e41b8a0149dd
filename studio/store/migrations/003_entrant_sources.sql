-- Where an entrant's files were found, which tells a bot sent again from another of the same name.
ALTER TABLE entrants ADD COLUMN source TEXT NOT NULL DEFAULT '';
