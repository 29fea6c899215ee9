-- A synthetic review in format 3. Users hold files like it, so never edit this.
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
INSERT INTO "events" VALUES(1,'2027-01-01 02:53:32.654758','A','created',NULL,NULL,NULL,NULL,NULL,0.8,'{"labels": [["Eligible", true], ["Not eligible", false]], "target": 0.8, "confidence": 0.95, "criteria": "", "keywords": [], "scope": {}, "reference": null, "saturation_model": "polynomial", "known": 0, "audit": 0.0, "double": 0.0, "fields": [], "terms": 0, "learn": true, "examples": 0, "embeddings": "", "ranker": null, "cards": {"model": "PatientRanker", "enrolled": 3, "top": 5}, "unit": "patients", "columns": {"group": "patient", "patient": "patient", "date": "date", "kind": "kind"}, "id_column": "id", "receipt": {"of": "notes", "kept": 5, "joined": 0, "left_out": {}, "remarks": {"without a date": 5}}, "additions": [], "total": 5, "scored": 5, "records_left_out": 0, "notes_left_out": 0}');
INSERT INTO "events" VALUES(2,'2027-01-01 02:53:32.839776','A','offered',0,NULL,NULL,NULL,NULL,NULL,'{"holder": ["04115b94", 16152]}');
INSERT INTO "events" VALUES(3,'2027-01-01 02:53:32.847209','A','labelled',0,'Eligible','',1,NULL,NULL,NULL);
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
INSERT INTO "notes" VALUES(0,'4',0.100437,'4','4',NULL,'Patient card',1268927187,0,1);
INSERT INTO "notes" VALUES(1,'5',0.100437,'5','5',NULL,'Patient card',1247813860,1,1);
INSERT INTO "notes" VALUES(2,'6',-0.193693,'6','6',NULL,'Patient card',2423167735,4,1);
INSERT INTO "notes" VALUES(3,'7',-0.193693,'7','7',NULL,'Patient card',2444030144,3,1);
INSERT INTO "notes" VALUES(4,'8',-0.193693,'8','8',NULL,'Patient card',2599467005,2,1);
CREATE TABLE settings (
	name TEXT NOT NULL, 
	value JSON, 
	PRIMARY KEY (name)
);
INSERT INTO "settings" VALUES('labels','[["Eligible", true], ["Not eligible", false]]');
INSERT INTO "settings" VALUES('target',0.8);
INSERT INTO "settings" VALUES('confidence',0.95);
INSERT INTO "settings" VALUES('criteria','""');
INSERT INTO "settings" VALUES('keywords','[]');
INSERT INTO "settings" VALUES('scope','{}');
INSERT INTO "settings" VALUES('reference','null');
INSERT INTO "settings" VALUES('saturation_model','"polynomial"');
INSERT INTO "settings" VALUES('known','[]');
INSERT INTO "settings" VALUES('audit',0);
INSERT INTO "settings" VALUES('double',0);
INSERT INTO "settings" VALUES('fields','[]');
INSERT INTO "settings" VALUES('terms','[]');
INSERT INTO "settings" VALUES('learn','true');
INSERT INTO "settings" VALUES('examples','[]');
INSERT INTO "settings" VALUES('embeddings','""');
INSERT INTO "settings" VALUES('ranker','null');
INSERT INTO "settings" VALUES('cards','{"model": "PatientRanker", "top": 5, "cohorts": {"": {"traits": [["diagnosis", "A", "", "A", 1.0, null, null, null], ["diagnosis", "B", "", "B", 0.0, null, null, null]], "enrolled": {"1": "diagnosis\tA\tA\t1\t\t\nlab\tT\tT\t1\t1\tg", "2": "diagnosis\tA\tA\t1\t\t\nlab\tT\tT\t1\t2\tg", "3": "diagnosis\tA\tA\t1\t\t\nlab\tT\tT\t1\t3\tg"}}}, "enrolled": 3}');
INSERT INTO "settings" VALUES('unit','"patients"');
INSERT INTO "settings" VALUES('columns','{"group": "patient", "patient": "patient", "date": "date", "kind": "kind"}');
INSERT INTO "settings" VALUES('id_column','"id"');
INSERT INTO "settings" VALUES('sources','[]');
INSERT INTO "settings" VALUES('receipt','{"of": "notes", "kept": 5, "joined": 0, "left_out": {}, "remarks": {"without a date": 5}}');
INSERT INTO "settings" VALUES('additions','[]');
INSERT INTO "settings" VALUES('total',5);
INSERT INTO "settings" VALUES('scored',5);
INSERT INTO "settings" VALUES('records_left_out',0);
INSERT INTO "settings" VALUES('notes_left_out',0);
INSERT INTO "settings" VALUES('format',3);
CREATE TABLE texts (
	position INTEGER NOT NULL, 
	text TEXT, 
	PRIMARY KEY (position)
);
INSERT INTO "texts" VALUES(0,'diagnosis	A	A	1		
lab	T	T	1	4	g');
INSERT INTO "texts" VALUES(1,'diagnosis	A	A	1		
lab	T	T	1	5	g');
INSERT INTO "texts" VALUES(2,'diagnosis	B	B	1		
lab	T	T	1	6	g');
INSERT INTO "texts" VALUES(3,'diagnosis	B	B	1		
lab	T	T	1	7	g');
INSERT INTO "texts" VALUES(4,'diagnosis	B	B	1		
lab	T	T	1	8	g');
CREATE UNIQUE INDEX notes_by_id ON notes (id);
CREATE INDEX notes_by_record ON notes (record, top);
COMMIT;
