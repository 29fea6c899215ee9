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
INSERT INTO "events" VALUES(1,'2027-01-01 00:46:40.151186','AB','created',NULL,NULL,NULL,NULL,NULL,0.8,'{"labels": [["Yes", true], ["No", false]], "target": 0.8, "confidence": 0.95, "criteria": "", "keywords": [], "scope": {}, "reference": null, "saturation_model": "polynomial", "known": 0, "audit": 0.0, "learn": true, "examples": 1, "embeddings": "", "ranker": null, "unit": "encounters", "columns": {"group": "enc"}, "id_column": "id", "receipt": {"of": "notes", "kept": 5, "joined": 0, "left_out": {}, "remarks": {"with a blank group, each a record of its own": 2}}, "additions": [], "total": 4, "scored": 0, "records_left_out": 0, "notes_left_out": 0}');
INSERT INTO "events" VALUES(2,'2027-01-01 00:46:41.735079','AB','retrained',NULL,NULL,NULL,NULL,NULL,NULL,'{"model": "default", "labels": 1, "positive": 1, "seconds": 0.001}');
INSERT INTO "events" VALUES(3,'2027-01-01 00:46:41.737466','AB','offered',3,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "events" VALUES(4,'2027-01-01 00:46:41.740878','AB','labelled',1,'Yes','',0,NULL,NULL,NULL);
INSERT INTO "events" VALUES(5,'2027-01-01 00:46:41.781508','AB','imported',3,'No','',0,NULL,NULL,'{"by": "AB"}');
INSERT INTO "events" VALUES(6,'2027-01-01 00:46:41.785281','AB','labelled',0,'No','',0,NULL,NULL,NULL);
INSERT INTO "events" VALUES(7,'2027-01-01 00:46:41.832714','AB','notes added',NULL,NULL,NULL,NULL,NULL,NULL,'{"total": 5, "scored": 0, "records_left_out": 0, "notes_left_out": 0, "receipt": {"of": "notes", "kept": 3, "joined": 0, "left_out": {"in the review already": 5}, "remarks": {"with a blank group, each a record of its own": 2, "negative group(s) with a new top note, which are offered again": 1}}, "reopened": [0]}');
INSERT INTO "events" VALUES(8,'2027-01-01 00:46:41.853351','AB','retrained',NULL,NULL,NULL,NULL,NULL,NULL,'{"model": "default", "labels": 2, "positive": 1, "seconds": 0.001}');
INSERT INTO "events" VALUES(9,'2027-01-01 00:46:41.853915','AB','offered',0,NULL,NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "notes" VALUES(0,'a',NULL,'01',NULL,NULL,NULL,199872244,1,0);
INSERT INTO "notes" VALUES(1,'b',NULL,NULL,NULL,NULL,NULL,2464194382,2,1);
INSERT INTO "notes" VALUES(2,'c',NULL,'01',NULL,NULL,NULL,3857166296,1,0);
INSERT INTO "notes" VALUES(3,'d',NULL,NULL,NULL,NULL,NULL,2072197755,0,1);
INSERT INTO "notes" VALUES(4,'e',NULL,'1',NULL,NULL,NULL,209980141,3,1);
INSERT INTO "notes" VALUES(10,'f',NULL,'01',NULL,NULL,NULL,2509069143,1,1);
INSERT INTO "notes" VALUES(11,'g',NULL,'1',NULL,NULL,NULL,3800722369,3,0);
INSERT INTO "notes" VALUES(12,'h',NULL,'02',NULL,NULL,NULL,1916106320,4,1);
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
INSERT INTO "settings" VALUES('reference','null');
INSERT INTO "settings" VALUES('saturation_model','"polynomial"');
INSERT INTO "settings" VALUES('known','[]');
INSERT INTO "settings" VALUES('audit',0);
INSERT INTO "settings" VALUES('learn','true');
INSERT INTO "settings" VALUES('examples','["b"]');
INSERT INTO "settings" VALUES('embeddings','""');
INSERT INTO "settings" VALUES('ranker','null');
INSERT INTO "settings" VALUES('unit','"encounters"');
INSERT INTO "settings" VALUES('columns','{"group": "enc"}');
INSERT INTO "settings" VALUES('id_column','"id"');
INSERT INTO "settings" VALUES('receipt','{"of": "notes", "kept": 5, "joined": 0, "left_out": {}, "remarks": {"with a blank group, each a record of its own": 2}}');
INSERT INTO "settings" VALUES('total',5);
INSERT INTO "settings" VALUES('scored',0);
INSERT INTO "settings" VALUES('records_left_out',0);
INSERT INTO "settings" VALUES('notes_left_out',0);
INSERT INTO "settings" VALUES('sources','[]');
INSERT INTO "settings" VALUES('additions','[5]');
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
INSERT INTO "texts" VALUES(10,'SECRET f');
INSERT INTO "texts" VALUES(11,'SECRET g');
INSERT INTO "texts" VALUES(12,'SECRET h');
CREATE UNIQUE INDEX notes_by_id ON notes (id);
CREATE INDEX notes_by_record ON notes (record, top);
COMMIT;
