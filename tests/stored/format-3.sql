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
INSERT INTO "events" VALUES(1,'2027-01-01 02:53:24.942759','A','created',NULL,NULL,NULL,NULL,NULL,0.8,'{"labels": [["Yes", true], ["No", false]], "target": 0.8, "confidence": 0.95, "criteria": "", "keywords": [], "scope": {}, "reference": null, "saturation_model": "polynomial", "known": 0, "audit": 0.0, "double": 1.0, "fields": [["Minutes", "number"], ["Site", ["ED", "ICU"]]], "terms": 1, "learn": false, "examples": 0, "embeddings": "", "ranker": null, "cards": null, "unit": "notes", "columns": {}, "id_column": "id", "receipt": {"of": "notes", "kept": 5, "joined": 0, "left_out": {}, "remarks": {}}, "additions": [], "total": 5, "scored": 5, "records_left_out": 0, "notes_left_out": 0}');
INSERT INTO "events" VALUES(2,'2027-01-01 02:53:25.062908','A','offered',0,NULL,NULL,NULL,NULL,NULL,'{"holder": ["04115b94", 16152]}');
INSERT INTO "events" VALUES(3,'2027-01-01 02:53:25.075869','A','labelled',0,'Yes','one',1,NULL,NULL,'{"fields": {"Minutes": 7.0}}');
INSERT INTO "events" VALUES(4,'2027-01-01 02:53:25.085562','A','offered',1,NULL,NULL,NULL,NULL,NULL,'{"holder": ["04115b94", 16152]}');
INSERT INTO "events" VALUES(5,'2027-01-01 02:53:25.090993','A','labelled',1,'Yes','',1,NULL,NULL,NULL);
INSERT INTO "events" VALUES(6,'2027-01-01 02:53:25.094110','A','offered',2,NULL,NULL,NULL,NULL,NULL,'{"holder": ["04115b94", 16152]}');
INSERT INTO "events" VALUES(7,'2027-01-01 02:53:25.097351','A','labelled',2,'No','',1,NULL,NULL,NULL);
INSERT INTO "events" VALUES(8,'2027-01-01 02:53:25.103833','B','offered',0,NULL,NULL,NULL,NULL,NULL,'{"holder": ["04115b94", 16152]}');
INSERT INTO "events" VALUES(9,'2027-01-01 02:53:25.110640','B','second label',0,'No','two',0,NULL,NULL,NULL);
INSERT INTO "events" VALUES(10,'2027-01-01 02:53:25.114735','B','offered',1,NULL,NULL,NULL,NULL,NULL,'{"holder": ["04115b94", 16152]}');
INSERT INTO "events" VALUES(11,'2027-01-01 02:53:25.118270','B','second label',1,'No','',0,NULL,NULL,NULL);
INSERT INTO "events" VALUES(12,'2027-01-01 02:53:25.121556','B','offered',2,NULL,NULL,NULL,NULL,NULL,'{"holder": ["04115b94", 16152]}');
INSERT INTO "events" VALUES(13,'2027-01-01 02:53:25.125295','B','passed',2,NULL,'',0,NULL,NULL,NULL);
INSERT INTO "events" VALUES(14,'2027-01-01 02:53:25.128451','B','offered',3,NULL,NULL,NULL,NULL,NULL,'{"holder": ["04115b94", 16152]}');
INSERT INTO "events" VALUES(15,'2027-01-01 02:53:25.133297','B','released',3,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "events" VALUES(16,'2027-01-01 02:53:25.136129','C','adjudicated',0,'Yes','',0,NULL,NULL,'{"fields": {"Site": "ICU"}}');
INSERT INTO "events" VALUES(17,'2027-01-01 02:53:26.682864','A','annotated',0,NULL,NULL,NULL,NULL,NULL,'{"put": [[1, "condition", 3, 5, {"existence": "no", "magnitude_before": "date given", "units_before": "date given"}], [2, "duration", 6, 16, {"ending_type": "point of perspective"}]], "drop": [], "link": [[2, 1, "modifies"]], "unlink": [], "confirmed": true, "ruling": false}');
INSERT INTO "events" VALUES(18,'2027-01-01 02:53:26.687148','B','annotated',0,NULL,NULL,NULL,NULL,NULL,'{"put": [[1, "condition", 3, 5, {"magnitude_before": "date given", "units_before": "date given"}], [2, "duration", 6, 16, {"ending_type": "point of perspective"}]], "drop": [], "link": [[2, 1, "modifies"]], "unlink": [], "confirmed": true, "ruling": false}');
INSERT INTO "events" VALUES(19,'2027-01-01 02:53:26.693208','C','annotated',0,NULL,NULL,NULL,NULL,NULL,'{"put": [[1, "condition", 3, 5, {"existence": "no", "magnitude_before": "date given", "units_before": "date given", "status": "inactive"}], [2, "duration", 6, 16, {"ending_type": "point of perspective"}]], "drop": [], "link": [[2, 1, "modifies"]], "unlink": [], "confirmed": true, "ruling": true}');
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
INSERT INTO "notes" VALUES(0,'a',5.0,NULL,NULL,NULL,NULL,2348692285,0,1);
INSERT INTO "notes" VALUES(1,'b',4.0,NULL,NULL,NULL,NULL,4169552095,1,1);
INSERT INTO "notes" VALUES(2,'c',3.0,NULL,NULL,NULL,NULL,1139234966,2,1);
INSERT INTO "notes" VALUES(3,'d',2.0,NULL,NULL,NULL,NULL,539935161,3,1);
INSERT INTO "notes" VALUES(4,'e',1.0,NULL,NULL,NULL,NULL,486872057,4,1);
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
INSERT INTO "settings" VALUES('double',1);
INSERT INTO "settings" VALUES('fields','[["Minutes", "number"], ["Site", ["ED", "ICU"]]]');
INSERT INTO "settings" VALUES('terms','[["SE", "status epilepticus"]]');
INSERT INTO "settings" VALUES('learn','false');
INSERT INTO "settings" VALUES('examples','[]');
INSERT INTO "settings" VALUES('embeddings','""');
INSERT INTO "settings" VALUES('ranker','null');
INSERT INTO "settings" VALUES('cards','null');
INSERT INTO "settings" VALUES('unit','"notes"');
INSERT INTO "settings" VALUES('columns','{}');
INSERT INTO "settings" VALUES('id_column','"id"');
INSERT INTO "settings" VALUES('sources','[]');
INSERT INTO "settings" VALUES('receipt','{"of": "notes", "kept": 5, "joined": 0, "left_out": {}, "remarks": {}}');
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
INSERT INTO "texts" VALUES(0,'No SE since 2019.');
INSERT INTO "texts" VALUES(1,'Fever.');
INSERT INTO "texts" VALUES(2,'Cough.');
INSERT INTO "texts" VALUES(3,'Rash.');
INSERT INTO "texts" VALUES(4,'Pain.');
CREATE UNIQUE INDEX notes_by_id ON notes (id);
CREATE INDEX notes_by_record ON notes (record, top);
COMMIT;
