-- A synthetic review in format 1. Users hold files like it, so never edit this.
BEGIN TRANSACTION;
CREATE TABLE events (
	number INTEGER NOT NULL,
	time DATETIME NOT NULL,
	reviewer TEXT NOT NULL,
	kind TEXT NOT NULL,
	note INTEGER,
	label TEXT,
	comment TEXT,
	in_turn BOOLEAN,
	undoes INTEGER,
	target DOUBLE,
	detail JSON,
	PRIMARY KEY (number),
	FOREIGN KEY(note) REFERENCES notes (position)
);
INSERT INTO "events" VALUES(1,'2026-12-31 17:21:45.973742','AB','created',NULL,NULL,NULL,NULL,NULL,0.8,'{"labels": [["Case", true], ["Not a case", false]], "target": 0.8, "confidence": 0.95, "criteria": "", "keywords": [], "scope": {"min_score": -5.0}, "reference": {"read": 4, "positive": 2}, "saturation_model": "polynomial", "unit": "encounters", "columns": {"group": "enc", "date": "written", "kind": "type"}, "total": 4, "scored": 4, "records_left_out": 1, "notes_left_out": 2}');
INSERT INTO "events" VALUES(2,'2026-12-31 17:21:45.995315','AB','offered',0,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "events" VALUES(3,'2026-12-31 17:21:46.004473','AB','labelled',0,'Case','clear',1,NULL,NULL,NULL);
INSERT INTO "events" VALUES(4,'2026-12-31 17:21:46.006510','AB','offered',1,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "events" VALUES(5,'2026-12-31 17:21:46.008522','AB','deferred',1,NULL,'',1,NULL,NULL,NULL);
INSERT INTO "events" VALUES(6,'2026-12-31 17:21:46.010492','AB','offered',3,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "events" VALUES(7,'2026-12-31 17:21:46.012237','AB','labelled',3,'Not a case','',1,NULL,NULL,NULL);
INSERT INTO "events" VALUES(8,'2026-12-31 17:21:46.013651','AB','offered',4,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "events" VALUES(9,'2026-12-31 17:21:46.015130','AB','labelled',4,'Case','',1,NULL,NULL,NULL);
INSERT INTO "events" VALUES(10,'2026-12-31 17:21:46.017218','AB','undone',4,NULL,NULL,NULL,9,NULL,NULL);
INSERT INTO "events" VALUES(11,'2026-12-31 17:21:46.020851','AB','threshold moved',NULL,NULL,NULL,NULL,NULL,0.9,NULL);
INSERT INTO "events" VALUES(12,'2026-12-31 17:21:46.027927','AB','configured',NULL,NULL,NULL,NULL,NULL,NULL,'{"keywords": ["seiz"]}');
CREATE TABLE notes (
	position INTEGER NOT NULL,
	id TEXT NOT NULL,
	score DOUBLE,
	"group" TEXT,
	patient TEXT,
	date DATETIME,
	kind TEXT,
	checksum BIGINT NOT NULL,
	record INTEGER,
	top BOOLEAN NOT NULL,
	PRIMARY KEY (position)
);
INSERT INTO "notes" VALUES(0,'a',40000000.0,'01',NULL,'2020-03-01 23:30:00.000000','ED',199872244,0,1);
INSERT INTO "notes" VALUES(1,'b',900.0,NULL,NULL,'2020-03-02 23:30:00.000000','ED',2464194382,1,1);
INSERT INTO "notes" VALUES(2,'c',80.0,'01',NULL,'2020-03-03 23:30:00.000000','Consult',3857166296,0,0);
INSERT INTO "notes" VALUES(3,'d',7.0,NULL,NULL,'2020-03-04 23:30:00.000000','Letter',2072197755,2,1);
INSERT INTO "notes" VALUES(4,'e',0.5,'1',NULL,'2020-03-05 23:30:00.000000','Letter',209980141,3,1);
INSERT INTO "notes" VALUES(5,'f',-1.0,'01',NULL,'2020-03-06 23:30:00.000000','ed',2509069143,0,0);
INSERT INTO "notes" VALUES(6,'g',-30000000.0,'1',NULL,'2020-03-07 23:30:00.000000','Consult',3800722369,NULL,0);
INSERT INTO "notes" VALUES(7,'h',NULL,'02',NULL,'2020-03-08 23:30:00.000000','ED',1916106320,NULL,0);
CREATE TABLE settings (
	name TEXT NOT NULL,
	value JSON,
	PRIMARY KEY (name)
);
INSERT INTO "settings" VALUES('format',1);
INSERT INTO "settings" VALUES('labels','[["Case", true], ["Not a case", false]]');
INSERT INTO "settings" VALUES('target',0.8);
INSERT INTO "settings" VALUES('confidence',0.95);
INSERT INTO "settings" VALUES('criteria','""');
INSERT INTO "settings" VALUES('scope','{"min_score": -5.0}');
INSERT INTO "settings" VALUES('reference','{"scores": [900.0, 50.0, 3.0, -2.0], "labels": [1, 1, 0, 0]}');
INSERT INTO "settings" VALUES('saturation_model','"polynomial"');
INSERT INTO "settings" VALUES('unit','"encounters"');
INSERT INTO "settings" VALUES('columns','{"group": "enc", "date": "written", "kind": "type"}');
INSERT INTO "settings" VALUES('sources','[]');
INSERT INTO "settings" VALUES('total',4);
INSERT INTO "settings" VALUES('scored',4);
INSERT INTO "settings" VALUES('records_left_out',1);
INSERT INTO "settings" VALUES('notes_left_out',2);
INSERT INTO "settings" VALUES('keywords','["seiz"]');
CREATE TABLE texts (
	position INTEGER NOT NULL,
	text TEXT,
	PRIMARY KEY (position)
);
INSERT INTO "texts" VALUES(0,'SECRET a');
INSERT INTO "texts" VALUES(1,'SECRET b');
INSERT INTO "texts" VALUES(2,'SECRET c');
INSERT INTO "texts" VALUES(3,'SECRET d');
INSERT INTO "texts" VALUES(4,'SECRET e');
INSERT INTO "texts" VALUES(5,'SECRET f');
INSERT INTO "texts" VALUES(6,'SECRET g');
INSERT INTO "texts" VALUES(7,'SECRET h');
CREATE UNIQUE INDEX notes_by_id ON notes (id);
CREATE INDEX notes_by_record ON notes (record, top);
COMMIT;
