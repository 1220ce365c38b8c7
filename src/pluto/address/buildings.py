"""Words that mark a building, an institution or a host, rather than a place or a remark."""

import re

_HOUSES = (
    "ビル|ﾋﾞﾙ|ハイツ|ﾊｲﾂ|ハイム|コーポ|ｺｰﾎﾟ|マンション|ﾏﾝｼｮﾝ|アパート|ｱﾊﾟｰﾄ|メゾン|ﾒｿﾞﾝ|レジデンス|ハウス|タワー|"
    "パレス|コート|プラザ|ヴィラ|テラス|ホーム|カーサ|シャトー|荘(?=[\\d\\s]|$)|寮|社宅|官舎|宿舎|号室|号棟|号館"
)
_INSTITUTIONS = (
    "ホテル|センター|クリニック|病院|医院|大学|学校|会館|庁舎|役場|役所|会社|郵便局|私書箱|空港|構内"
)
_HOSTS = "様方|気付"

BUILDING = re.compile(f"{_HOUSES}|{_INSTITUTIONS}|{_HOSTS}")
