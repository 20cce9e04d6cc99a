BEGIN TRANSACTION;
CREATE TABLE answers (
	judge_id INTEGER NOT NULL, 
	turn INTEGER NOT NULL, 
	task_id INTEGER NOT NULL, 
	via TEXT NOT NULL, 
	answered_at DOUBLE NOT NULL, 
	position INTEGER, 
	value DOUBLE, 
	seconds DOUBLE, 
	undone_at DOUBLE, 
	detail JSON, 
	comment JSON, 
	PRIMARY KEY (judge_id, turn), 
	FOREIGN KEY(judge_id) REFERENCES judges (id), 
	FOREIGN KEY(task_id) REFERENCES tasks (id)
)
 WITHOUT ROWID

;
INSERT INTO "answers" VALUES(1,0,2,'page',1.7988966571165277958e+09,0,20.0,1.5,NULL,'{"spans":[{"start":0,"end":3,"severity":"major"}],"penalty":5}','"=Grüße\n二"');
INSERT INTO "answers" VALUES(1,1,1,'page',1.79889665715616106989e+09,1,90.0,1.5,NULL,'{"spans":[{"start":0,"end":3,"severity":"major"}],"penalty":5}','"=Grüße\n二"');
INSERT INTO "answers" VALUES(1,2,9,'page',1.7988966571734685898e+09,2,90.0,1.5,NULL,'{"spans":[{"start":0,"end":3,"severity":"major"}],"penalty":5}','"=Grüße\n二"');
INSERT INTO "answers" VALUES(1,3,10,'page',1.79889665718540954593e+09,3,20.0,1.5,NULL,'{"spans":[{"start":0,"end":3,"severity":"major"}],"penalty":5}','"=Grüße\n二"');
INSERT INTO "answers" VALUES(1,4,5,'page',1.7988966572038798332e+09,4,90.0,1.5,NULL,'{"spans":[{"start":0,"end":3,"severity":"major"}],"penalty":5}','"=Grüße\n二"');
INSERT INTO "answers" VALUES(1,5,6,'page',1.79889665721750426291e+09,5,20.0,1.5,NULL,'{"spans":[{"start":0,"end":3,"severity":"major"}],"penalty":5}','"=Grüße\n二"');
INSERT INTO "answers" VALUES(1,6,3,'page',1.79889665723352122302e+09,6,90.0,1.5,NULL,'{"spans":[{"start":0,"end":3,"severity":"major"}],"penalty":5}','"=Grüße\n二"');
INSERT INTO "answers" VALUES(1,7,4,'page',1.7988966572453980446e+09,7,20.0,1.5,NULL,'{"spans":[{"start":0,"end":3,"severity":"major"}],"penalty":5}','"=Grüße\n二"');
INSERT INTO "answers" VALUES(1,8,11,'page',1.7988966572601180077e+09,8,90.0,1.5,NULL,'{"spans":[{"start":0,"end":3,"severity":"major"}],"penalty":5}','"=Grüße\n二"');
INSERT INTO "answers" VALUES(1,9,12,'page',1.79889665727592420576e+09,9,90.0,1.5,NULL,'{"spans":[{"start":0,"end":3,"severity":"major"}],"penalty":5}','"=Grüße\n二"');
INSERT INTO "answers" VALUES(1,10,7,'page',1.79889665728965663909e+09,10,90.0,1.5,NULL,'{"spans":[{"start":0,"end":3,"severity":"major"}],"penalty":5}','"=Grüße\n二"');
INSERT INTO "answers" VALUES(1,11,8,'page',1.79889665730416870113e+09,11,20.0,1.5,NULL,'{"spans":[{"start":0,"end":3,"severity":"major"}],"penalty":5}','"=Grüße\n二"');
INSERT INTO "answers" VALUES(2,0,5,'page',1.7988966573481259346e+09,0,5.0,NULL,NULL,NULL,NULL);
INSERT INTO "answers" VALUES(2,1,6,'page',1.79889665735485434526e+09,1,15.0,NULL,NULL,NULL,NULL);
INSERT INTO "answers" VALUES(2,2,9,'page',1798896657.36936,2,25.0,NULL,1.79889665738269066805e+09,NULL,NULL);
INSERT INTO "answers" VALUES(4,0,1,'page',1.79889665766319298747e+09,NULL,42.0,NULL,NULL,NULL,NULL);
INSERT INTO "answers" VALUES(5,0,17,'page',1.79889665811681985852e+09,0,20.0,NULL,NULL,NULL,NULL);
INSERT INTO "answers" VALUES(6,0,35,'page',1.79889665849444270137e+09,0,1.0,NULL,NULL,NULL,NULL);
INSERT INTO "answers" VALUES(6,1,36,'page',1.79889665853776359555e+09,1,0.0,NULL,NULL,NULL,NULL);
INSERT INTO "answers" VALUES(6,2,33,'page',1.79889665858089709288e+09,2,1.0,NULL,NULL,NULL,NULL);
INSERT INTO "answers" VALUES(6,3,34,'page',1.79889665861975169176e+09,3,0.0,NULL,NULL,NULL,NULL);
INSERT INTO "answers" VALUES(6,4,30,'page',1.79889665864235615728e+09,4,0.0,NULL,NULL,NULL,NULL);
INSERT INTO "answers" VALUES(6,5,29,'page',1.79889665866591119767e+09,5,1.0,NULL,NULL,NULL,NULL);
INSERT INTO "answers" VALUES(6,6,27,'page',1.79889665868905234335e+09,6,1.0,NULL,NULL,NULL,NULL);
INSERT INTO "answers" VALUES(6,7,28,'page',1.79889665870644164082e+09,7,0.0,NULL,NULL,NULL,NULL);
INSERT INTO "answers" VALUES(6,8,32,'page',1.79889665872517967226e+09,8,0.0,NULL,NULL,NULL,NULL);
INSERT INTO "answers" VALUES(6,9,31,'page',1.79889665874824166294e+09,9,1.0,NULL,NULL,NULL,NULL);
INSERT INTO "answers" VALUES(7,0,37,'page',1.79889666081611514095e+09,0,NULL,2.5,NULL,'{"gaps":["Fluss"]}',NULL);
INSERT INTO "answers" VALUES(7,1,40,'page',1.79889666083725905418e+09,1,NULL,2.5,NULL,'{"gaps":["Fluss"]}',NULL);
CREATE TABLE assignments (
	place_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	task_id INTEGER NOT NULL, 
	PRIMARY KEY (place_id, position), 
	FOREIGN KEY(place_id) REFERENCES places (id), 
	FOREIGN KEY(task_id) REFERENCES tasks (id)
)
 WITHOUT ROWID

;
INSERT INTO "assignments" VALUES(1,0,2);
INSERT INTO "assignments" VALUES(1,1,1);
INSERT INTO "assignments" VALUES(1,2,9);
INSERT INTO "assignments" VALUES(1,3,10);
INSERT INTO "assignments" VALUES(1,4,5);
INSERT INTO "assignments" VALUES(1,5,6);
INSERT INTO "assignments" VALUES(1,6,3);
INSERT INTO "assignments" VALUES(1,7,4);
INSERT INTO "assignments" VALUES(1,8,11);
INSERT INTO "assignments" VALUES(1,9,12);
INSERT INTO "assignments" VALUES(1,10,7);
INSERT INTO "assignments" VALUES(1,11,8);
INSERT INTO "assignments" VALUES(2,0,5);
INSERT INTO "assignments" VALUES(2,1,6);
INSERT INTO "assignments" VALUES(2,2,9);
INSERT INTO "assignments" VALUES(2,3,10);
INSERT INTO "assignments" VALUES(2,4,13);
INSERT INTO "assignments" VALUES(2,5,11);
INSERT INTO "assignments" VALUES(2,6,4);
INSERT INTO "assignments" VALUES(2,7,3);
INSERT INTO "assignments" VALUES(2,8,1);
INSERT INTO "assignments" VALUES(2,9,2);
INSERT INTO "assignments" VALUES(2,10,8);
INSERT INTO "assignments" VALUES(2,11,7);
INSERT INTO "assignments" VALUES(3,0,2);
INSERT INTO "assignments" VALUES(3,1,1);
INSERT INTO "assignments" VALUES(3,2,11);
INSERT INTO "assignments" VALUES(3,3,10);
INSERT INTO "assignments" VALUES(3,4,9);
INSERT INTO "assignments" VALUES(3,5,14);
INSERT INTO "assignments" VALUES(3,6,7);
INSERT INTO "assignments" VALUES(3,7,8);
INSERT INTO "assignments" VALUES(3,8,5);
INSERT INTO "assignments" VALUES(3,9,6);
INSERT INTO "assignments" VALUES(3,10,3);
INSERT INTO "assignments" VALUES(3,11,4);
INSERT INTO "assignments" VALUES(4,0,17);
INSERT INTO "assignments" VALUES(5,0,35);
INSERT INTO "assignments" VALUES(5,1,36);
INSERT INTO "assignments" VALUES(5,2,33);
INSERT INTO "assignments" VALUES(5,3,34);
INSERT INTO "assignments" VALUES(5,4,30);
INSERT INTO "assignments" VALUES(5,5,29);
INSERT INTO "assignments" VALUES(5,6,27);
INSERT INTO "assignments" VALUES(5,7,28);
INSERT INTO "assignments" VALUES(5,8,32);
INSERT INTO "assignments" VALUES(5,9,31);
INSERT INTO "assignments" VALUES(6,0,37);
INSERT INTO "assignments" VALUES(6,1,40);
CREATE TABLE campaigns (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	scale TEXT NOT NULL, 
	settings JSON NOT NULL, 
	owner_token_hash BLOB NOT NULL, 
	created_at DOUBLE NOT NULL, 
	enrolment_token_hash BLOB, 
	PRIMARY KEY (id), 
	UNIQUE (name), 
	UNIQUE (owner_token_hash), 
	UNIQUE (enrolment_token_hash)
);
INSERT INTO "campaigns" VALUES(1,'spans','testset','rating-spans','{"instructions":"","consent":"","completion_code":"","interface":"en","source_language":"","target_language":"","source_sample":""}',X'98F6C3E9FFF48C30749538B0FD7E66FC8B44FB6CDB69C2999BDC6FE7BDF84C07',1.7988966568104839325e+09,NULL);
INSERT INTO "campaigns" VALUES(2,'crowd','testset','rating-spans','{"instructions":"","consent":"","completion_code":"","interface":"ar","source_language":"","target_language":"","source_sample":""}',X'97915CFE9E848C09B1653B1C28980786274EDE0957F3610A95D05794D403FE71',1.79889665770288205144e+09,X'34A93C63872097F354AD9D5F42224AD289E8CCCAA88F78B1D420119AD963D5F0');
INSERT INTO "campaigns" VALUES(3,'suite','suite','yes-no','{"instructions":"","consent":"","completion_code":"","interface":"en","source_language":"","target_language":"","source_sample":""}',X'487B7C75D3E3399B3A67322572DD70D95598F360C2C44DD3B8779DA72D1509CE',1.79889665837043333058e+09,NULL);
INSERT INTO "campaigns" VALUES(4,'gaps','gisting','gaps','{"instructions":"","consent":"","completion_code":"","interface":"en","source_language":"en","target_language":"de","source_sample":"Who left this umbrella here?"}',X'4B19742B9F73787D29D42DE9F288C36E1F98DC0A4EBAD392EFDB4F3B30CF6CFF',1.79889666070182371142e+09,NULL);
CREATE TABLE judges (
	id INTEGER NOT NULL, 
	campaign_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	role TEXT NOT NULL, 
	place_id INTEGER, 
	token_hash BLOB, 
	sheet_code TEXT, 
	profile JSON, 
	counted BOOLEAN, 
	turn INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	answered INTEGER NOT NULL, 
	started_at DOUBLE, 
	active_at DOUBLE, 
	released_at DOUBLE, 
	withdrawn_at DOUBLE, 
	PRIMARY KEY (id), 
	UNIQUE (campaign_id, role, name), 
	UNIQUE (token_hash), 
	UNIQUE (sheet_code), 
	FOREIGN KEY(campaign_id) REFERENCES campaigns (id), 
	FOREIGN KEY(place_id) REFERENCES places (id)
);
INSERT INTO "judges" VALUES(1,1,'Ana','judge',1,X'3CB9285F647230219F29AC6F5B0DEC14EE74F04DAB562AC4E6AA5D65FF0D1EF5','sec6f1f20ce',NULL,1,12,12,12,1.79889665703641939164e+09,1.79889665730423903462e+09,NULL,NULL);
INSERT INTO "judges" VALUES(2,1,'Bo','judge',2,X'8D4AC6679B4D7E9FCA8E67B0ADF2F8037A28F3B79988B9ED4B8252B5DC79FF90','sd38c519871',NULL,1,4,2,2,1798896657.33191,1.79889665738303041464e+09,NULL,NULL);
INSERT INTO "judges" VALUES(3,1,'Cy','judge',3,X'03F5A1772D539FB05AF200D7D5829F3682AA4C875C737D58E08F943F437242B7','sfd0d2f8b7e',NULL,NULL,12,12,0,1.79889665739574861526e+09,1.79889665758341813091e+09,1.79889665758279919619e+09,1.79889665758279919619e+09);
INSERT INTO "judges" VALUES(4,1,'owner','owner',NULL,NULL,NULL,NULL,NULL,1,0,1,NULL,1.79889665767577767367e+09,NULL,NULL);
INSERT INTO "judges" VALUES(5,2,'informant-1','judge',4,X'5F521B532E0A5BA65D43D78BD3E62AC8F417F0965438BF81152736D553D28D81','s3ffdb59a26',NULL,NULL,1,1,1,1.79889665802411842345e+09,1.79889665811747837065e+09,NULL,NULL);
INSERT INTO "judges" VALUES(6,3,'judge-1','judge',5,X'CD3136F28F3E02BE7A9C303379450B1779ED0EAEF5882836E4739BA929ABB61D','sbecdc6622d',NULL,NULL,10,10,10,1.79889665842206287384e+09,1.79889665874833726885e+09,NULL,NULL);
INSERT INTO "judges" VALUES(7,4,'Di','judge',6,X'468B3A85B7AE81F373DB4C1D2E2ADB50219803120683C3E2468B326C37E4D1F8','s40b92b0688','{"source_level":"none","languages":""}',NULL,2,2,2,1.79889666078401732444e+09,1.79889666083735275266e+09,NULL,NULL);
CREATE TABLE places (
	id INTEGER NOT NULL, 
	campaign_id INTEGER NOT NULL, 
	size INTEGER NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(campaign_id) REFERENCES campaigns (id)
);
INSERT INTO "places" VALUES(1,1,12);
INSERT INTO "places" VALUES(2,1,12);
INSERT INTO "places" VALUES(3,1,12);
INSERT INTO "places" VALUES(4,2,1);
INSERT INTO "places" VALUES(5,3,10);
INSERT INTO "places" VALUES(6,4,2);
CREATE TABLE rulings (
	campaign_id INTEGER NOT NULL, 
	"key" BLOB NOT NULL, 
	ruling JSON NOT NULL, 
	made_at DOUBLE NOT NULL, 
	PRIMARY KEY (campaign_id, "key"), 
	FOREIGN KEY(campaign_id) REFERENCES campaigns (id)
);
INSERT INTO "rulings" VALUES(4,X'A3CF1173646F84E85983CBAC7D4F5630','[["Nacht","Fluss","1"],true]',1.79889666102714395525e+09);
CREATE TABLE studies (
	campaign_id INTEGER NOT NULL, 
	study JSON NOT NULL, 
	PRIMARY KEY (campaign_id), 
	FOREIGN KEY(campaign_id) REFERENCES campaigns (id)
);
INSERT INTO "studies" VALUES(1,'{"version":1,"systems":["sturdy","wobbly"],"segments":["1","2","3","4","5","6"],"documents":["a","a","a","b","b","b"],"cells":[[0,1],[2,3],[4,5],[6,7],[8,9],[10,10]]}');
INSERT INTO "studies" VALUES(2,'{"version":1,"systems":["sturdy","wobbly","new"],"segments":["1","2","3","4","5","6"],"documents":["a","a","a","b","b","b"],"cells":[[0,1,2],[3,4,3],[5,6,5],[7,8,7],[9,10,9],[11,11,11]]}');
INSERT INTO "studies" VALUES(3,'{"version":1,"suite":{"format":"transect-suite","version":1,"name":"suite","items":[{"id":"s0","phenomenon":["Syntax/Clauses"],"source":"The river froze overnight.","question":"Is the verb right?"},{"id":"s1","phenomenon":["Syntax/Questions"],"source":"Who left this umbrella here?","question":"Is the verb right?"},{"id":"s2","phenomenon":["Syntax/Clauses"],"source":"Prices rose by a third.","question":"Is the verb right?"},{"id":"s3","phenomenon":["Syntax/Clauses"],"source":"My sister keeps bees.","question":"Is the verb right?"},{"id":"s4","phenomenon":["Syntax/Clauses"],"source":"Do not feed the swans.","question":"Is the verb right?"},{"id":"s5","phenomenon":["Syntax/Clauses"],"source":"Good morning.","question":"Is the verb right?","pass_pattern":"Guten Morgen"}]},"language":"","outputs":[["sturdy",["Der Fluss fror über Nacht zu.","Wer hat diesen Schirm hier gelassen?","Die Preise stiegen um ein Drittel.","Meine Schwester hält Bienen.","Füttern Sie die Schwäne nicht.","Guten Morgen."]],["wobbly",["Der Fluss einfrieren Nacht.","Wer links dieser Schirm hier?","Preise Rose bei ein dritte.","Mein Schwester behält Bienen.","Tun nicht Futter die Schwäne."," Guten Morgen. "]]]}');
INSERT INTO "studies" VALUES(4,'{"version":1,"design":{"informants":1,"problems":2,"hints":["mt"],"systems":["sturdy","wobbly"],"densities":[0.2],"content_words":"the stop words of stopwords-iso (de)","gaps":"at random","non_adjacent":false,"seed":0,"target_language":"de"},"sentences":[{"id":"3","source":"Prices rose by a third.","reference":"Die Preise stiegen um ein Drittel.","translations":{"sturdy":"Die Preise stiegen um ein Drittel.","wobbly":"Preise Rose bei ein dritte."},"content_words":3,"words":6,"gapped":[{"pieces":["Die Preise "," um ein Drittel."],"keys":["stiegen"]}]},{"id":"1","source":"The river froze overnight.","reference":"Der Fluss fror über Nacht zu.","translations":{"sturdy":"Der Fluss fror über Nacht zu.","wobbly":"Der Fluss einfrieren Nacht."},"content_words":3,"words":6,"gapped":[{"pieces":["Der Fluss fror über "," zu."],"keys":["Nacht"]}]}]}');
CREATE TABLE tasks (
	id INTEGER NOT NULL, 
	campaign_id INTEGER NOT NULL, 
	"key" BLOB NOT NULL, 
	scale TEXT NOT NULL, 
	asked BOOLEAN NOT NULL, 
	expected_low DOUBLE, 
	expected_high DOUBLE, 
	shown JSON NOT NULL, 
	hidden JSON NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(campaign_id) REFERENCES campaigns (id)
);
INSERT INTO "tasks" VALUES(1,1,X'61D54207EA4E1FE17511DFB01F718E21','rating-spans',1,NULL,NULL,'{"source":"The river froze overnight.","output":"Der Fluss fror über Nacht zu.","question":"","reference":"","context":"","extra":{}}','{"item":"1","numbered":true,"systems":["sturdy"],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(2,1,X'FD8B6EAE7A49340C0270F6942970ACCF','rating-spans',1,NULL,NULL,'{"source":"The river froze overnight.","output":"Der Fluss einfrieren Nacht.","question":"","reference":"","context":"","extra":{}}','{"item":"1","numbered":true,"systems":["wobbly"],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(3,1,X'54DFF3D3E01B6BAB4663697CFE451195','rating-spans',1,NULL,NULL,'{"source":"Who left this umbrella here?","output":"Wer hat diesen Schirm hier gelassen?","question":"","reference":"","context":"The river froze overnight.","extra":{}}','{"item":"2","numbered":true,"systems":["sturdy"],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(4,1,X'C444BCE711C7E2595D949F9CAA5546BD','rating-spans',1,NULL,NULL,'{"source":"Who left this umbrella here?","output":"Wer links dieser Schirm hier?","question":"","reference":"","context":"The river froze overnight.","extra":{}}','{"item":"2","numbered":true,"systems":["wobbly"],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(5,1,X'C4BBE0F1853AD78DE2BA2155C78949AF','rating-spans',1,NULL,NULL,'{"source":"Prices rose by a third.","output":"Die Preise stiegen um ein Drittel.","question":"","reference":"","context":"The river froze overnight.\nWho left this umbrella here?","extra":{}}','{"item":"3","numbered":true,"systems":["sturdy"],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(6,1,X'0BA540ED65913C917172003E484FDE9A','rating-spans',1,NULL,NULL,'{"source":"Prices rose by a third.","output":"Preise Rose bei ein dritte.","question":"","reference":"","context":"The river froze overnight.\nWho left this umbrella here?","extra":{}}','{"item":"3","numbered":true,"systems":["wobbly"],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(7,1,X'C80803375ADBB5BF0A33D9C7E6E6BC6E','rating-spans',1,NULL,NULL,'{"source":"My sister keeps bees.","output":"Meine Schwester hält Bienen.","question":"","reference":"","context":"","extra":{}}','{"item":"4","numbered":true,"systems":["sturdy"],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(8,1,X'898C31EB8070B2A5E0CE31AB30E6D457','rating-spans',1,NULL,NULL,'{"source":"My sister keeps bees.","output":"Mein Schwester behält Bienen.","question":"","reference":"","context":"","extra":{}}','{"item":"4","numbered":true,"systems":["wobbly"],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(9,1,X'627A75B217B17816CE91874BF36A5F1B','rating-spans',1,NULL,NULL,'{"source":"Do not feed the swans.","output":"Füttern Sie die Schwäne nicht.","question":"","reference":"","context":"My sister keeps bees.","extra":{}}','{"item":"5","numbered":true,"systems":["sturdy"],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(10,1,X'93A3DB763E07B6B720351AB83BBBBC19','rating-spans',1,NULL,NULL,'{"source":"Do not feed the swans.","output":"Tun nicht Futter die Schwäne.","question":"","reference":"","context":"My sister keeps bees.","extra":{}}','{"item":"5","numbered":true,"systems":["wobbly"],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(11,1,X'5A62615940CE228B73C0C04441C1A042','rating-spans',1,NULL,NULL,'{"source":"Good morning.","output":"Guten Morgen.","question":"","reference":"","context":"My sister keeps bees.\nDo not feed the swans.","extra":{}}','{"item":"6","numbered":true,"systems":["sturdy","wobbly"],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(12,1,X'0F4E8E8DF3D0B9D70D3EC84D19190062','rating-spans',1,0.0,45.0,'{"source":"My sister keeps bees.","output":"Guten Morgen.","question":"","reference":"","context":"","extra":{}}','{"item":"4","numbered":true,"systems":[],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(13,1,X'68C0494060B6522D6D30BB3EABBDC504','rating-spans',1,0.0,45.0,'{"source":"Good morning.","output":"Der Fluss einfrieren Nacht.","question":"","reference":"","context":"My sister keeps bees.\nDo not feed the swans.","extra":{}}','{"item":"6","numbered":true,"systems":[],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(14,1,X'6B5998E0A809FDEBC4CAC7FE172A52B3','rating-spans',1,0.0,45.0,'{"source":"Do not feed the swans.","output":"Der Fluss fror über Nacht zu.","question":"","reference":"","context":"My sister keeps bees.","extra":{}}','{"item":"5","numbered":true,"systems":[],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(15,2,X'61D54207EA4E1FE17511DFB01F718E21','rating-spans',0,NULL,NULL,'{"source":"The river froze overnight.","output":"Der Fluss fror über Nacht zu.","question":"","reference":"","context":"","extra":{}}','{"item":"1","numbered":true,"systems":["sturdy"],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(16,2,X'FD8B6EAE7A49340C0270F6942970ACCF','rating-spans',0,NULL,NULL,'{"source":"The river froze overnight.","output":"Der Fluss einfrieren Nacht.","question":"","reference":"","context":"","extra":{}}','{"item":"1","numbered":true,"systems":["wobbly"],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(17,2,X'DBA82BDC98B743FB94DA191385CB59E2','rating-spans',1,NULL,NULL,'{"source":"The river froze overnight.","output":"Der Fluss ist zu.","question":"","reference":"","context":"","extra":{}}','{"item":"1","numbered":true,"systems":["new"],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(18,2,X'54DFF3D3E01B6BAB4663697CFE451195','rating-spans',0,NULL,NULL,'{"source":"Who left this umbrella here?","output":"Wer hat diesen Schirm hier gelassen?","question":"","reference":"","context":"The river froze overnight.","extra":{}}','{"item":"2","numbered":true,"systems":["sturdy","new"],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(19,2,X'C444BCE711C7E2595D949F9CAA5546BD','rating-spans',0,NULL,NULL,'{"source":"Who left this umbrella here?","output":"Wer links dieser Schirm hier?","question":"","reference":"","context":"The river froze overnight.","extra":{}}','{"item":"2","numbered":true,"systems":["wobbly"],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(20,2,X'C4BBE0F1853AD78DE2BA2155C78949AF','rating-spans',0,NULL,NULL,'{"source":"Prices rose by a third.","output":"Die Preise stiegen um ein Drittel.","question":"","reference":"","context":"The river froze overnight.\nWho left this umbrella here?","extra":{}}','{"item":"3","numbered":true,"systems":["sturdy","new"],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(21,2,X'0BA540ED65913C917172003E484FDE9A','rating-spans',0,NULL,NULL,'{"source":"Prices rose by a third.","output":"Preise Rose bei ein dritte.","question":"","reference":"","context":"The river froze overnight.\nWho left this umbrella here?","extra":{}}','{"item":"3","numbered":true,"systems":["wobbly"],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(22,2,X'C80803375ADBB5BF0A33D9C7E6E6BC6E','rating-spans',0,NULL,NULL,'{"source":"My sister keeps bees.","output":"Meine Schwester hält Bienen.","question":"","reference":"","context":"","extra":{}}','{"item":"4","numbered":true,"systems":["sturdy","new"],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(23,2,X'898C31EB8070B2A5E0CE31AB30E6D457','rating-spans',0,NULL,NULL,'{"source":"My sister keeps bees.","output":"Mein Schwester behält Bienen.","question":"","reference":"","context":"","extra":{}}','{"item":"4","numbered":true,"systems":["wobbly"],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(24,2,X'627A75B217B17816CE91874BF36A5F1B','rating-spans',0,NULL,NULL,'{"source":"Do not feed the swans.","output":"Füttern Sie die Schwäne nicht.","question":"","reference":"","context":"My sister keeps bees.","extra":{}}','{"item":"5","numbered":true,"systems":["sturdy","new"],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(25,2,X'93A3DB763E07B6B720351AB83BBBBC19','rating-spans',0,NULL,NULL,'{"source":"Do not feed the swans.","output":"Tun nicht Futter die Schwäne.","question":"","reference":"","context":"My sister keeps bees.","extra":{}}','{"item":"5","numbered":true,"systems":["wobbly"],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(26,2,X'5A62615940CE228B73C0C04441C1A042','rating-spans',0,NULL,NULL,'{"source":"Good morning.","output":"Guten Morgen.","question":"","reference":"","context":"My sister keeps bees.\nDo not feed the swans.","extra":{}}','{"item":"6","numbered":true,"systems":["sturdy","wobbly","new"],"secret":{"reference":""}}');
INSERT INTO "tasks" VALUES(27,3,X'0106E440706CDBE0B228BFA0B75C8AAD','yes-no',1,NULL,NULL,'{"source":"The river froze overnight.","output":"Der Fluss fror über Nacht zu.","question":"Is the verb right?","reference":"","context":"","extra":{}}','{"item":"s0","numbered":false,"systems":["sturdy"],"secret":{}}');
INSERT INTO "tasks" VALUES(28,3,X'13DCE5625012C0E245546942CEF499AC','yes-no',1,NULL,NULL,'{"source":"The river froze overnight.","output":"Der Fluss einfrieren Nacht.","question":"Is the verb right?","reference":"","context":"","extra":{}}','{"item":"s0","numbered":false,"systems":["wobbly"],"secret":{}}');
INSERT INTO "tasks" VALUES(29,3,X'0044D09CFB08815B4512E045D63CF082','yes-no',1,NULL,NULL,'{"source":"Who left this umbrella here?","output":"Wer hat diesen Schirm hier gelassen?","question":"Is the verb right?","reference":"","context":"","extra":{}}','{"item":"s1","numbered":false,"systems":["sturdy"],"secret":{}}');
INSERT INTO "tasks" VALUES(30,3,X'3C013F92C57249C30FDB09E17B059853','yes-no',1,NULL,NULL,'{"source":"Who left this umbrella here?","output":"Wer links dieser Schirm hier?","question":"Is the verb right?","reference":"","context":"","extra":{}}','{"item":"s1","numbered":false,"systems":["wobbly"],"secret":{}}');
INSERT INTO "tasks" VALUES(31,3,X'97E819298E6CA99A6F54852EFE0B9284','yes-no',1,NULL,NULL,'{"source":"Prices rose by a third.","output":"Die Preise stiegen um ein Drittel.","question":"Is the verb right?","reference":"","context":"","extra":{}}','{"item":"s2","numbered":false,"systems":["sturdy"],"secret":{}}');
INSERT INTO "tasks" VALUES(32,3,X'EE7404C40EB1EF429BBA941461D4768A','yes-no',1,NULL,NULL,'{"source":"Prices rose by a third.","output":"Preise Rose bei ein dritte.","question":"Is the verb right?","reference":"","context":"","extra":{}}','{"item":"s2","numbered":false,"systems":["wobbly"],"secret":{}}');
INSERT INTO "tasks" VALUES(33,3,X'336D4D11F54F9D903D0B1365B7DA4686','yes-no',1,NULL,NULL,'{"source":"My sister keeps bees.","output":"Meine Schwester hält Bienen.","question":"Is the verb right?","reference":"","context":"","extra":{}}','{"item":"s3","numbered":false,"systems":["sturdy"],"secret":{}}');
INSERT INTO "tasks" VALUES(34,3,X'6B95F5AE3DFBCE3715ACF71D63505EC0','yes-no',1,NULL,NULL,'{"source":"My sister keeps bees.","output":"Mein Schwester behält Bienen.","question":"Is the verb right?","reference":"","context":"","extra":{}}','{"item":"s3","numbered":false,"systems":["wobbly"],"secret":{}}');
INSERT INTO "tasks" VALUES(35,3,X'69AC55C3155A43FF0607DCC41288F230','yes-no',1,NULL,NULL,'{"source":"Do not feed the swans.","output":"Füttern Sie die Schwäne nicht.","question":"Is the verb right?","reference":"","context":"","extra":{}}','{"item":"s4","numbered":false,"systems":["sturdy"],"secret":{}}');
INSERT INTO "tasks" VALUES(36,3,X'FEA8D8FFF1F62AD5E807E14AB60A5D1E','yes-no',1,NULL,NULL,'{"source":"Do not feed the swans.","output":"Tun nicht Futter die Schwäne.","question":"Is the verb right?","reference":"","context":"","extra":{}}','{"item":"s4","numbered":false,"systems":["wobbly"],"secret":{}}');
INSERT INTO "tasks" VALUES(37,4,X'5F3749722F066551ACC5F448B008A74D','gaps',1,NULL,NULL,'{"source":"","output":"Die Preise stiegen um ein Drittel.","question":"","reference":"","context":"","extra":{"pieces":["Die Preise "," um ein Drittel."],"translated":true}}','{"item":"3","numbered":false,"systems":["sturdy"],"secret":{"condition":["mt","sturdy",0.2],"keys":["stiegen"]}}');
INSERT INTO "tasks" VALUES(38,4,X'3CFECD6DDBFFCB77886CC41F4B40D778','gaps',0,NULL,NULL,'{"source":"","output":"Preise Rose bei ein dritte.","question":"","reference":"","context":"","extra":{"pieces":["Die Preise "," um ein Drittel."],"translated":true}}','{"item":"3","numbered":false,"systems":["wobbly"],"secret":{"condition":["mt","wobbly",0.2],"keys":["stiegen"]}}');
INSERT INTO "tasks" VALUES(39,4,X'31579641A68915D597343E0AD0E13FE0','gaps',0,NULL,NULL,'{"source":"","output":"Der Fluss fror über Nacht zu.","question":"","reference":"","context":"","extra":{"pieces":["Der Fluss fror über "," zu."],"translated":true}}','{"item":"1","numbered":false,"systems":["sturdy"],"secret":{"condition":["mt","sturdy",0.2],"keys":["Nacht"]}}');
INSERT INTO "tasks" VALUES(40,4,X'3B3786236310E4EDF1DDD0623F349F16','gaps',1,NULL,NULL,'{"source":"","output":"Der Fluss einfrieren Nacht.","question":"","reference":"","context":"","extra":{"pieces":["Der Fluss fror über "," zu."],"translated":true}}','{"item":"1","numbered":false,"systems":["wobbly"],"secret":{"condition":["mt","wobbly",0.2],"keys":["Nacht"]}}');
CREATE TABLE transect_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT transect_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "transect_version" VALUES('0001');
CREATE INDEX tasks_by_campaign ON tasks (campaign_id, expected_low);
CREATE INDEX tasks_by_key ON tasks ("key");
CREATE UNIQUE INDEX one_standing_answer ON answers (task_id, judge_id) WHERE undone_at IS NULL;
COMMIT;
