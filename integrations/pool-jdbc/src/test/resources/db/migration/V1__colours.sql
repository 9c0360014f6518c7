CREATE TABLE colour (name VARCHAR(20));
INSERT INTO colour VALUES ('red');
