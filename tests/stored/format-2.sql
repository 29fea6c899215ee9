-- A synthetic review in format 2. Users hold files like it, so never edit this.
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
INSERT INTO "events" VALUES(1,'2026-12-31 21:25:24.932390','AB','created',NULL,NULL,NULL,NULL,NULL,0.8,'{"labels": [["Yes", true], ["No", false]], "target": 0.8, "confidence": 0.95, "criteria": "", "keywords": [], "scope": {}, "reference": {"read": 2, "positive": 1}, "saturation_model": "polynomial", "known": 2, "audit": 0.5, "unit": "notes", "columns": {}, "total": 8, "scored": 7, "records_left_out": 0, "notes_left_out": 0}');
INSERT INTO "events" VALUES(2,'2026-12-31 21:25:24.933098','AB','audit set',NULL,NULL,NULL,NULL,NULL,NULL,'{"share": 0.5, "turn": 0, "seed": "686980b4c87b5ff35d692ed780317de5"}');
INSERT INTO "events" VALUES(3,'2026-12-31 21:25:24.939110','AB','offered',3,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "events" VALUES(4,'2026-12-31 21:25:24.942101','AB','labelled',3,'Yes','',1,NULL,NULL,'{"drawn": true}');
INSERT INTO "events" VALUES(5,'2026-12-31 21:25:24.944517','AB','audit set',NULL,NULL,NULL,NULL,NULL,NULL,'{"share": 1.0, "turn": 1, "seed": "686980b4c87b5ff35d692ed780317de5"}');
INSERT INTO "events" VALUES(6,'2026-12-31 21:25:24.946194','AB','offered',5,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "events" VALUES(7,'2026-12-31 21:25:24.947557','AB','labelled',5,'No','',1,NULL,NULL,'{"drawn": true}');
INSERT INTO "events" VALUES(8,'2026-12-31 21:25:24.948881','AB','offered',4,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "events" VALUES(9,'2026-12-31 21:25:24.950086','AB','labelled',4,'Yes','',1,NULL,NULL,'{"drawn": true}');
INSERT INTO "events" VALUES(10,'2026-12-31 21:25:24.951325','AB','offered',6,NULL,NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "notes" VALUES(0,'a',40000000.0,NULL,NULL,NULL,NULL,199872244,0,1);
INSERT INTO "notes" VALUES(1,'b',900.0,NULL,NULL,NULL,NULL,2464194382,1,1);
INSERT INTO "notes" VALUES(2,'c',80.0,NULL,NULL,NULL,NULL,3857166296,2,1);
INSERT INTO "notes" VALUES(3,'d',7.0,NULL,NULL,NULL,NULL,2072197755,3,1);
INSERT INTO "notes" VALUES(4,'e',0.5,NULL,NULL,NULL,NULL,209980141,4,1);
INSERT INTO "notes" VALUES(5,'f',-1.0,NULL,NULL,NULL,NULL,2509069143,5,1);
INSERT INTO "notes" VALUES(6,'g',-30000000.0,NULL,NULL,NULL,NULL,3800722369,6,1);
INSERT INTO "notes" VALUES(7,'h',NULL,NULL,NULL,NULL,NULL,1916106320,7,1);
CREATE TABLE settings (
	name TEXT NOT NULL, 
	value JSON, 
	PRIMARY KEY (name)
);
INSERT INTO "settings" VALUES('labels','[["Yes", true], ["No", false]]');
INSERT INTO "settings" VALUES('target',0.8);
INSERT INTO "settings" VALUES('confidence',0.95);
INSERT INTO "settings" VALUES('criteria','""');
INSERT INTO "settings" VALUES('keywords','[]');
INSERT INTO "settings" VALUES('scope','{}');
INSERT INTO "settings" VALUES('reference','{"scores": [9.0, 5.0], "labels": [1, 0], "all_scores": [9.0, 5.0, 1.0], "top": 2, "whole": true}');
INSERT INTO "settings" VALUES('saturation_model','"polynomial"');
INSERT INTO "settings" VALUES('known','["a", "e"]');
INSERT INTO "settings" VALUES('audit',0.5);
INSERT INTO "settings" VALUES('unit','"notes"');
INSERT INTO "settings" VALUES('columns','{}');
INSERT INTO "settings" VALUES('sources','[]');
INSERT INTO "settings" VALUES('total',8);
INSERT INTO "settings" VALUES('scored',7);
INSERT INTO "settings" VALUES('records_left_out',0);
INSERT INTO "settings" VALUES('notes_left_out',0);
INSERT INTO "settings" VALUES('format',2);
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
CREATE INDEX notes_by_record ON notes (record, top);
CREATE UNIQUE INDEX notes_by_id ON notes (id);
COMMIT;
