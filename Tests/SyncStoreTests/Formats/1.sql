PRAGMA auto_vacuum=INCREMENTAL;
PRAGMA application_id=1398361667;
PRAGMA user_version=1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE setting (key TEXT PRIMARY KEY, value) WITHOUT ROWID;
INSERT INTO setting VALUES('checked_at',1798183562);
INSERT INTO setting VALUES('checkpoints',2);
INSERT INTO setting VALUES('expire_at',1798269962);
INSERT INTO setting VALUES('external_checkpoints',0);
INSERT INTO setting VALUES('instance','203E0922A2806C59');
INSERT INTO setting VALUES('max_age',604800);
INSERT INTO setting VALUES('max_body',16000000);
INSERT INTO setting VALUES('max_entries',1000);
INSERT INTO setting VALUES('max_responses',1000);
INSERT INTO setting VALUES('max_size',256000000);
INSERT INTO setting VALUES('prune_at',1798269962);
INSERT INTO setting VALUES('revision',6);
INSERT INTO setting VALUES('salt','A3822EEC68AB81E6BFB3EC2A2C1D42ED');
CREATE TABLE source (
  name TEXT PRIMARY KEY, type TEXT NOT NULL, every INTEGER NOT NULL, max_age INTEGER NOT NULL,
  account TEXT,     -- a digest of the headers under which the stored data was fetched
  key_digest TEXT,  -- a digest of the API key that was last seen
  daily_quota INTEGER, free_304 INTEGER
) WITHOUT ROWID;
INSERT INTO source VALUES('api','urls',1800,604800,'',NULL,NULL,NULL);
INSERT INTO source VALUES('hn','hackernews',300,604800,'',NULL,NULL,NULL);
INSERT INTO source VALUES('photos','json',1800,604800,'',NULL,NULL,NULL);
INSERT INTO source VALUES('yt','youtube',1800,604800,'','8075f4c2c9d9e67db2445cdf5acd51e9',10000,0);
CREATE TABLE list (
  key INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, source TEXT NOT NULL, rank INTEGER NOT NULL, title TEXT,
  revision INTEGER NOT NULL DEFAULT 0, entry_count INTEGER NOT NULL DEFAULT 0, page_size INTEGER NOT NULL,
  has_more INTEGER NOT NULL DEFAULT 0, refreshed_at INTEGER, stale_at INTEGER, expires_at INTEGER,
  due_at INTEGER,   -- NULL for a list that is merged from others
  last_error TEXT, attempted_at INTEGER, failures INTEGER NOT NULL DEFAULT 0,
  depth INTEGER, paged_at INTEGER, thorough_at INTEGER, definition TEXT, memo TEXT, cursor TEXT
);
INSERT INTO list VALUES(1,'hn/top','hn',1,'Top stories',5,7,7,1,1798183562,1798184162,4102444800,1798183862,NULL,1798183562,0,1,NULL,1798183562,'b25a7c3054257d34799928da73e2ca30',NULL,'8 9');
INSERT INTO list VALUES(2,'hn/users','hn',2,'Users',3,1,30,0,1798183562,1798184162,4102444800,1798183862,NULL,1798183562,0,1,NULL,1798183562,'8d69eb83068029e3ce0237bd473b2ca6',NULL,NULL);
INSERT INTO list VALUES(3,'yt/@workshop','yt',3,'The Workshop',4,1,1,1,1798183562,1798187162,4102444800,1798185362,NULL,1798183562,0,1,NULL,1798183562,'b62f1717e71e9bace48bce6709eed028','UC000000cd27ee7a54034cf0 UU000000cd27ee7a54034cf0','-');
INSERT INTO list VALUES(4,'yt/latest','yt',4,'Latest',6,1,30,0,1798183562,1798187162,4102444800,NULL,NULL,1798183562,0,NULL,NULL,NULL,'456c701217fdd2d6b6e3138d3d26f69e',NULL,NULL);
INSERT INTO list VALUES(5,'photos','photos',5,NULL,1,1,30,0,1798183562,1798187162,4102444800,1798185362,NULL,1798183562,0,1,NULL,1798183562,'39b0f500cd6233b0aa9257a9956db4f4',NULL,NULL);
INSERT INTO list VALUES(6,'api','api',6,NULL,2,1,30,0,1798183562,1798187162,4102444800,1798185362,NULL,1798183562,0,1,NULL,1798183562,'334380d7684586c0632d16573b3f4b73',NULL,NULL);
CREATE TABLE entry (
  key INTEGER PRIMARY KEY, source TEXT NOT NULL, id TEXT NOT NULL, kind TEXT NOT NULL, checksum INTEGER NOT NULL,
  first_seen_at INTEGER NOT NULL, refreshed_at INTEGER NOT NULL, stale_at INTEGER NOT NULL,
  expires_at INTEGER NOT NULL, used_at INTEGER NOT NULL, score INTEGER, comment_count INTEGER, published_at INTEGER,
  title TEXT, url TEXT, author TEXT, image_url TEXT, details TEXT NOT NULL, text TEXT, html TEXT,
  UNIQUE (source, id)
);
INSERT INTO entry VALUES(1,'photos','10','item',-7583192125032267941,1798183562,1798183562,1798187162,4102444800,1798183562,NULL,NULL,NULL,'Photo 10',NULL,NULL,'http://127.0.0.1:58373/images/10.gif','{}',NULL,NULL);
INSERT INTO entry VALUES(11,'api','http://127.0.0.1:58373/status.json','url',101555605576578117,1798183562,1798183562,1798187162,4102444800,1798183562,NULL,NULL,NULL,NULL,'http://127.0.0.1:58373/status.json',NULL,NULL,'{"size":13,"checksum":198751647128248}',NULL,NULL);
INSERT INTO entry VALUES(12,'hn','user:ann','user',-7996319277278633927,1798183562,1798183562,1798184162,4102444800,1798183562,12,NULL,1200000000,'ann','https://news.ycombinator.com/user?id=ann','ann',NULL,'{}','Keeps notes.','Keeps <i>notes</i>.');
INSERT INTO entry VALUES(13,'yt','v0000000012','video',1493587797854323384,1798183562,1798183562,1798187162,4102444800,1798183562,70,NULL,1700043200,'Workshop diary, part 12','https://www.youtube.com/watch?v=v0000000012','The Workshop',NULL,'{"channel_id":"UC000000cd27ee7a54034cf0","duration_seconds":951,"view_count":12000,"live_status":"none"}',NULL,NULL);
INSERT INTO entry VALUES(14,'yt','channel:UC000000cd27ee7a54034cf0','channel',8353773063519263075,1798183562,1798183562,1798187162,4102444800,1798183562,1200,NULL,NULL,'The Workshop','https://www.youtube.com/channel/UC000000cd27ee7a54034cf0',NULL,NULL,'{"handle":"@workshop","video_count":12}',NULL,NULL);
INSERT INTO entry VALUES(15,'hn','1','story',-1277612443706765609,1798183562,1798183562,1798184162,4102444800,1798183562,420,53,1798154762,'A year with Swift','https://example.com/1','user37',NULL,'{}',NULL,NULL);
INSERT INTO entry VALUES(16,'hn','2','story',-2616049381271946690,1798183562,1798183562,1798184162,4102444800,1798183562,220,106,1798169162,'Show HN: A debugger for Forth','https://example.com/2','user74',NULL,'{}',NULL,NULL);
INSERT INTO entry VALUES(17,'hn','3','story',-2395418472339370310,1798183562,1798183562,1798184162,4102444800,1798183562,153,159,1798143962,'The hidden cost of a 1979 terminal','https://example.com/3','user11',NULL,'{}',NULL,NULL);
INSERT INTO entry VALUES(18,'hn','4','story',-234260978345903670,1798183562,1798183562,1798184162,4102444800,1798183562,120,22,1798158362,'Notes on the tides','https://example.com/4','user48',NULL,'{}',NULL,NULL);
INSERT INTO entry VALUES(19,'hn','5','story',6167043688035787383,1798183562,1798183562,1798184162,4102444800,1798183562,100,75,1798172762,'What I learned from plain text','https://example.com/5','user85',NULL,'{}',NULL,NULL);
INSERT INTO entry VALUES(20,'hn','6','story',-6761729688296845071,1798183562,1798183562,1798184162,4102444800,1798183562,86,128,1798147562,'A year with DNS','https://example.com/6','user22',NULL,'{}',NULL,NULL);
INSERT INTO entry VALUES(21,'hn','7','story',4938108884178534001,1798183562,1798183562,1798184162,4102444800,1798183562,77,181,1798161962,'Show HN: A debugger for SQLite','https://example.com/7','user59',NULL,'{}',NULL,NULL);
CREATE TABLE listing (
  list INTEGER NOT NULL, position INTEGER NOT NULL, entry INTEGER NOT NULL, PRIMARY KEY (list, position)
) WITHOUT ROWID;
INSERT INTO listing VALUES(5,1,1);
INSERT INTO listing VALUES(6,1,11);
INSERT INTO listing VALUES(2,1,12);
INSERT INTO listing VALUES(3,1,13);
INSERT INTO listing VALUES(4,1,13);
INSERT INTO listing VALUES(3,-1,14);
INSERT INTO listing VALUES(1,1,15);
INSERT INTO listing VALUES(1,2,16);
INSERT INTO listing VALUES(1,3,17);
INSERT INTO listing VALUES(1,4,18);
INSERT INTO listing VALUES(1,5,19);
INSERT INTO listing VALUES(1,6,20);
INSERT INTO listing VALUES(1,7,21);
CREATE TABLE thread (
  entry INTEGER PRIMARY KEY, truncated INTEGER NOT NULL, checksum INTEGER NOT NULL,
  refreshed_at INTEGER NOT NULL, expires_at INTEGER NOT NULL
);
INSERT INTO thread VALUES(15,0,-882592081462040770,1798183562,4102444800);
CREATE TABLE comment (
  entry INTEGER NOT NULL, position INTEGER NOT NULL, depth INTEGER NOT NULL, id INTEGER NOT NULL,
  parent_id INTEGER NOT NULL, removed INTEGER NOT NULL, published_at INTEGER, author TEXT, text TEXT, html TEXT,
  UNIQUE (entry, position)
);
INSERT INTO comment VALUES(15,1,0,901,1,0,1700000000,'ann','A good year.','A good <i>year</i>.');
PRAGMA writable_schema=ON;
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','entry_search','entry_search',0,'CREATE VIRTUAL TABLE entry_search USING fts5 (
  title, author, text, content = entry, content_rowid = key, tokenize = ''unicode61 remove_diacritics 2''
)');
CREATE TABLE IF NOT EXISTS 'entry_search_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO entry_search_data VALUES(1,X'0b2e0a02');
INSERT INTO entry_search_data VALUES(10,X'0000000002010500000001060101');
INSERT INTO entry_search_data VALUES(824633720833,X'000001a4033031300102030201320d020502033937391102070101610f020201020401020603020201020402026e6e0c08020101020104636f7374110204010864656275676765721002050502050204696172790d020302026e731402050103666f72100206050206040274681002070203726f6d130205010668696464656e11020302016e10020305020301016913020301056b656570730c0601020201076c6561726e656413020401056e6f7465730c0601020306020201026f6611020502016e1202030104706172740d02040204686f746f01020202046c61696e130206010473686f771002020502020205716c6974651502070204776966740f020501087465726d696e616c11020803027874130207020268650d0601010201020203020201020402046964657312020501067573657231311106010102050232321406010102050233370f0601010205023438120601010205023539150601010205023734100601010205023835130601010201047768617413020202036974680f020405020402076f726b73686f700d08020101030102030104796561720f020305020304070608120a091009070b07080b09060c0c0f07060909090c0a090d0712090d090909090909090b12');
CREATE TABLE IF NOT EXISTS 'entry_search_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
INSERT INTO entry_search_idx VALUES(6,X'',2);
CREATE TABLE IF NOT EXISTS 'entry_search_docsize'(id INTEGER PRIMARY KEY, sz BLOB);
INSERT INTO entry_search_docsize VALUES(1,X'020000');
INSERT INTO entry_search_docsize VALUES(12,X'010102');
INSERT INTO entry_search_docsize VALUES(13,X'040200');
INSERT INTO entry_search_docsize VALUES(14,X'020000');
INSERT INTO entry_search_docsize VALUES(15,X'040100');
INSERT INTO entry_search_docsize VALUES(16,X'060100');
INSERT INTO entry_search_docsize VALUES(17,X'070100');
INSERT INTO entry_search_docsize VALUES(18,X'040100');
INSERT INTO entry_search_docsize VALUES(19,X'060100');
INSERT INTO entry_search_docsize VALUES(20,X'040100');
INSERT INTO entry_search_docsize VALUES(21,X'060100');
CREATE TABLE IF NOT EXISTS 'entry_search_config'(k PRIMARY KEY, v) WITHOUT ROWID;
INSERT INTO entry_search_config VALUES('version',4);
CREATE TABLE response (
  key INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, source TEXT, account TEXT, role TEXT NOT NULL,
  url TEXT NOT NULL, status INTEGER NOT NULL, content_type TEXT, etag TEXT, last_modified TEXT,
  distrusts_etag INTEGER NOT NULL, final_url INTEGER NOT NULL, size INTEGER NOT NULL, checksum INTEGER NOT NULL,
  lifetime INTEGER NOT NULL, fresh_until INTEGER NOT NULL, downloaded_at INTEGER NOT NULL,
  validated_at INTEGER NOT NULL, expires_at INTEGER NOT NULL, used_at INTEGER NOT NULL, head TEXT
);
INSERT INTO response VALUES(2,'api/ http://127.0.0.1:58373/status.json ','api','','pinned','http://127.0.0.1:58373/status.json',200,NULL,'"a379b4c379535ab8"',NULL,0,-2284869935793415567,13,-6667099021698180424,0,1798183562,1798183562,1798183562,4102444800,1798183562,NULL);
INSERT INTO response VALUES(4,'*/ http://127.0.0.1:58373/images/10.gif ','photos','','image','http://127.0.0.1:58373/images/10.gif',200,'image/gif','"b6a103960a0311b9"',NULL,0,-5637696468305129427,7006,-5286940544608300615,0,1798183562,1798183562,1798183562,4102444800,1798183562,NULL);
INSERT INTO response VALUES(12,'hn/ http://127.0.0.1:58373/v0/item/1.json ','hn','','ordinary','http://127.0.0.1:58373/v0/item/1.json',200,'application/json','7070bf319a28b679',NULL,0,8118212780454062885,155,8102185949400184441,0,1798183562,1798183562,1798183562,4102444800,1798183562,NULL);
CREATE TABLE body (key INTEGER PRIMARY KEY, data BLOB NOT NULL);
INSERT INTO body VALUES(2,X'7b2273657269616c223a20307d');
INSERT INTO body VALUES(4,X'474946383961');
INSERT INTO body VALUES(12,X'7b226964223a312c2274797065223a2273746f7279222c227469746c65223a224120796561722077697468205377696674222c226279223a22757365723337222c2273636f7265223a3432302c2275726c223a2268747470733a2f2f6578616d706c652e636f6d2f31222c2274696d65223a313739383135343736322c2264657363656e64616e7473223a35332c226b696473223a5b3930315d7d');
CREATE TABLE pause (
  scope TEXT PRIMARY KEY, kind TEXT NOT NULL, source TEXT, since INTEGER NOT NULL, until INTEGER NOT NULL,
  failures INTEGER NOT NULL, reason TEXT NOT NULL
) WITHOUT ROWID;
CREATE TABLE quota (
  source TEXT PRIMARY KEY, starts_at INTEGER NOT NULL, resets_at INTEGER NOT NULL,
  units INTEGER NOT NULL DEFAULT 0, not_modified INTEGER NOT NULL DEFAULT 0, exhausted INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
INSERT INTO quota VALUES('yt',1798099200,1798185600,4,0,0);
CREATE TABLE activity (
  hour INTEGER PRIMARY KEY, downloaded INTEGER NOT NULL, not_modified INTEGER NOT NULL, failed INTEGER NOT NULL,
  hits INTEGER NOT NULL, misses INTEGER NOT NULL
);
INSERT INTO activity VALUES(0,26,0,0,0,0);
INSERT INTO activity VALUES(499495,26,0,0,0,0);
CREATE TABLE answer (
  ticket TEXT PRIMARY KEY, answered_at INTEGER NOT NULL, code TEXT, message TEXT, summary TEXT
) WITHOUT ROWID;
CREATE INDEX entry_by_image ON entry (image_url) WHERE image_url IS NOT NULL;
CREATE INDEX listing_by_entry ON listing (entry);
CREATE TRIGGER thread_deleted AFTER DELETE ON thread BEGIN DELETE FROM comment WHERE entry = old.entry; END;
CREATE TRIGGER entry_deleted AFTER DELETE ON entry BEGIN
  DELETE FROM thread WHERE entry = old.key;
  INSERT INTO entry_search (entry_search, rowid, title, author, text)
    SELECT 'delete', old.key, old.title, old.author, old.text WHERE coalesce(old.title, old.author, old.text) NOTNULL;
END;
CREATE INDEX response_by_url ON response (url);
CREATE TRIGGER response_deleted AFTER DELETE ON response BEGIN DELETE FROM body WHERE key = old.key; END;
CREATE VIEW lists AS
  SELECT name, source, title, revision, CASE WHEN expires_at > CAST(strftime('%s', 'now') AS INTEGER) THEN entry_count ELSE 0 END AS entry_count,
    has_more, refreshed_at, stale_at, expires_at, last_error
  FROM list;
CREATE VIEW entries AS
  SELECT source, id, kind, title, url, author, text, html, published_at, image_url, score, comment_count, details,
    first_seen_at, refreshed_at
  FROM entry WHERE expires_at > CAST(strftime('%s', 'now') AS INTEGER);
CREATE VIEW list_entries AS
  SELECT l.name AS list, position, e.source, id, kind, e.title, url, author, text, html, published_at, image_url,
    score, comment_count, details, first_seen_at, e.refreshed_at
  FROM list AS l JOIN listing ON listing.list = l.key JOIN entry AS e ON e.key = listing.entry
  WHERE position > 0 AND l.expires_at > CAST(strftime('%s', 'now') AS INTEGER);
CREATE VIEW hn_stories AS
  SELECT list, position, CAST(id AS INTEGER) AS id, kind AS type, title, url, author, score, comment_count,
    published_at, text
  FROM list_entries WHERE kind IN ('story', 'job', 'poll');
CREATE VIEW hn_threads AS
  SELECT CAST(e.id AS INTEGER) AS story_id, truncated, max(t.refreshed_at) AS refreshed_at
  FROM thread AS t JOIN entry AS e ON e.key = t.entry
  WHERE min(t.expires_at, e.expires_at) > CAST(strftime('%s', 'now') AS INTEGER) GROUP BY e.id;
CREATE VIEW hn_comments AS
  SELECT story_id, position, depth, id, parent_id, author, text, html, published_at, removed
  FROM (
    SELECT CAST(e.id AS INTEGER) AS story_id, t.entry, max(t.refreshed_at)
    FROM thread AS t JOIN entry AS e ON e.key = t.entry
    WHERE min(t.expires_at, e.expires_at) > CAST(strftime('%s', 'now') AS INTEGER) GROUP BY e.id
  ) JOIN comment USING (entry);
CREATE VIEW hn_users AS
  SELECT id, karma, created_at, about FROM (
    SELECT title AS id, score AS karma, published_at AS created_at, text AS about, max(refreshed_at)
    FROM entries WHERE kind = 'user' GROUP BY entries.id
  );
CREATE VIEW youtube_videos AS
  SELECT source, id, title, text AS description, json_extract(details, '$.channel_id') AS channel_id,
    author AS channel_title, published_at, json_extract(details, '$.duration_seconds') AS duration_seconds,
    json_extract(details, '$.view_count') AS view_count, score AS like_count, comment_count,
    json_extract(details, '$.live_status') AS live_status, image_url
  FROM entries WHERE kind = 'video';
CREATE VIEW youtube_channels AS
  SELECT source, substr(id, 9) AS id, json_extract(details, '$.handle') AS handle, title, text AS description,
    score AS subscriber_count, json_extract(details, '$.video_count') AS video_count, image_url
  FROM entries WHERE kind = 'channel';
CREATE VIEW responses AS
  SELECT source, url, status, content_type, etag, (SELECT data FROM body WHERE key = r.key) AS body, validated_at
  FROM response AS r
  WHERE role != 'image' AND expires_at > CAST(strftime('%s', 'now') AS INTEGER) AND NOT EXISTS (
    SELECT 1 FROM response WHERE url = r.url AND source IS r.source AND role != 'image'
      AND (validated_at, key) > (r.validated_at, r.key));
CREATE VIEW images AS
  SELECT url, content_type, (SELECT data FROM body WHERE key = r.key) AS data
  FROM response AS r
  WHERE role = 'image' AND expires_at > CAST(strftime('%s', 'now') AS INTEGER) AND NOT EXISTS (
    SELECT 1 FROM response WHERE url = r.url AND role = 'image' AND (validated_at, key) > (r.validated_at, r.key));
PRAGMA writable_schema=OFF;
COMMIT;
PRAGMA writable_schema=RESET;
