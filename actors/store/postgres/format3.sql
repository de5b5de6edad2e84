-- This changes tables only. What must change in the records of an older store is in rows.FromFormat2.
-- format3_write.sql follows it, and makes the function and its types again.
DROP FUNCTION write_batch;
DROP TYPE fence_row, head_row, body_row, player_row, rating_row, move_row, erasure_row, lesson_row, rules_row, page_row;
