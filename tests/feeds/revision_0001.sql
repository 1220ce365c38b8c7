-- A database as the first release wrote it: three made-up postings, and then two of them.
BEGIN TRANSACTION;
CREATE TABLE feed_changes (
	seq INTEGER NOT NULL,
	source TEXT NOT NULL,
	reference TEXT NOT NULL,
	action TEXT NOT NULL,
	PRIMARY KEY (seq)
);
INSERT INTO "feed_changes" VALUES(1,'acme','1','added');
INSERT INTO "feed_changes" VALUES(2,'acme','2','added');
INSERT INTO "feed_changes" VALUES(3,'acme','3','added');
INSERT INTO "feed_changes" VALUES(4,'acme','3','expired');
CREATE TABLE feed_postings (
	source TEXT NOT NULL,
	reference TEXT NOT NULL,
	live BOOLEAN NOT NULL,
	digest BIGINT NOT NULL,
	title TEXT,
	company TEXT,
	url TEXT,
	prefecture TEXT,
	city TEXT,
	postal_code TEXT,
	workplace TEXT,
	pay_unit TEXT,
	pay_min BIGINT,
	pay_max BIGINT,
	pay_text TEXT,
	employment_type TEXT,
	expires_on DATE,
	description TEXT,
	details JSON NOT NULL,
	posted_on DATE,
	PRIMARY KEY (source, reference)
);
INSERT INTO "feed_postings" VALUES('acme','1',1,604597672161864701,'販売スタッフ','架空商事株式会社','https://jobs.example.com/?a=1&b=2','東京都','渋谷区',NULL,'東京都渋谷区','hour',1300,NULL,'時給1,300円～','part_time',NULL,'<p>髙級品の"接客", 品出し。</p>
<p>シフト制、契約期間1年、労災保険、禁煙。</p>','{"employment_type":"アルバイト"}',NULL);
INSERT INTO "feed_postings" VALUES('acme','2',1,6725583529859770465,'販売スタッフ','架空商事株式会社','https://jobs.example.com/?a=1&b=2','東京都','渋谷区',NULL,'東京都渋谷区','hour',1300,NULL,'時給1,300円～','part_time',NULL,'<p>髙級品の"接客", 品出し。</p>
<p>シフト制、契約期間1年、労災保険、禁煙。</p>','{"employment_type":"アルバイト"}',NULL);
INSERT INTO "feed_postings" VALUES('acme','3',0,2808227755476097464,'販売スタッフ','架空商事株式会社','https://jobs.example.com/?a=1&b=2','東京都','渋谷区',NULL,'東京都渋谷区','hour',1300,NULL,'時給1,300円～','part_time',NULL,'<p>髙級品の"接客", 品出し。</p>
<p>シフト制、契約期間1年、労災保険、禁煙。</p>','{"employment_type":"アルバイト"}',NULL);
CREATE TABLE feed_runs (
	source TEXT NOT NULL,
	job TEXT NOT NULL,
	accepted_at DATETIME NOT NULL,
	partial BOOLEAN NOT NULL,
	added BIGINT NOT NULL,
	changed BIGINT NOT NULL,
	unchanged BIGINT NOT NULL,
	expired BIGINT NOT NULL,
	PRIMARY KEY (source, job)
);
INSERT INTO "feed_runs" VALUES('acme','85194a6ce94bb410','2026-01-01 10:00:37.152168',0,3,0,0,0);
INSERT INTO "feed_runs" VALUES('acme','b49bb24f29a7d89b','2026-01-01 10:00:38.354589',0,0,0,2,1);
CREATE TABLE feed_schema (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT feed_schema_pkc PRIMARY KEY (version_num)
);
INSERT INTO "feed_schema" VALUES('0001');
COMMIT;
