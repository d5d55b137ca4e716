-- +goose Up
-- Each list of matches has an index in its own order, so a page costs the same however many are kept. The two texts
-- of this version differ only in the trigger and a lock.

-- A player's seat repeats what the lists ask of its room, once that has ended.
ALTER TABLE seats ADD COLUMN room_ended BIGINT NOT NULL DEFAULT 0;
ALTER TABLE seats ADD COLUMN room_game TEXT NOT NULL DEFAULT '';
ALTER TABLE seats ADD COLUMN room_flagged BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE seats ADD COLUMN room_replay BOOLEAN NOT NULL DEFAULT FALSE;

DROP INDEX seats_account;
UPDATE seats SET room_ended = r.ended, room_game = r.game, room_flagged = r.flagged,
    room_replay = (r.replay = 'kept' AND r.state = 'finished')
    FROM rooms r WHERE r.id = seats.room AND r.state <> 'live' AND seats.seat >= 0;

CREATE INDEX seats_account ON seats (account, room_ended, room);
CREATE INDEX seats_account_game ON seats (account, room_game, room_ended, room) WHERE room_ended > 0;
CREATE INDEX seats_flagged ON seats (account, room_ended, room) WHERE room_flagged;
CREATE INDEX seats_flagged_game ON seats (account, room_game, room_ended, room) WHERE room_flagged;
CREATE INDEX seats_replay ON seats (account, room_ended, room) WHERE room_replay;
CREATE INDEX seats_replay_game ON seats (account, room_game, room_ended, room) WHERE room_replay;

CREATE INDEX rooms_ended_game ON rooms (game, ended, id) WHERE ended > 0;
CREATE INDEX rooms_flagged_game ON rooms (game, ended, id) WHERE flagged;
CREATE INDEX rooms_kept ON rooms (ended, id) WHERE replay = 'kept' AND state = 'finished';
CREATE INDEX rooms_kept_game ON rooms (game, ended, id) WHERE replay = 'kept' AND state = 'finished';
CREATE INDEX rooms_listed ON rooms (ended, id) WHERE replay = 'kept' AND state = 'finished' AND listed;
CREATE INDEX rooms_listed_game ON rooms (game, ended, id) WHERE replay = 'kept' AND state = 'finished' AND listed;

-- A trigger also covers the matches that nodes of an older build end while a fleet is being upgraded.
-- +goose StatementBegin
CREATE TRIGGER seats_follow_room AFTER UPDATE OF state, ended, flagged, replay ON rooms
BEGIN
    UPDATE seats SET room_ended = NEW.ended, room_game = NEW.game, room_flagged = NEW.flagged,
        room_replay = (NEW.replay = 'kept' AND NEW.state = 'finished')
        WHERE room = NEW.id AND seat >= 0;
END;
-- +goose StatementEnd
