"""Words of cause and purpose in languages other than English. One of them makes a comment a reason.

They are searched for in text that is in lower case and has single spaces.
"""
# ruff: noqa: RUF001

from theseus_guard.rules.reasons.rows import Row, Rows, phrases

CHINESE = Rows(
    Row(r"因[为為]|由[于於]|原因(是|在于|[:：])", "因为网关会丢请求", "记录失败原因"),
    Row(r"所以|因此|因而|故而|[，,] ?故(?!障)", "会丢分，所以最后取整", "返回所有订单，故障单除外"),
    Row(r"[为為]了|以便|以[确確]保|以保[证證持]|[这這][样樣](才|就|可|能)", "为了兼容旧版", "设置为默认值"),
    Row(r"避免|以免|免得|防止|以防|防范|规避", "加锁，避免重复扣款", "免费额度"),
    Row(r"(否[则則]|不然).{0,20}([会會将將]|可能|[无無]法)", "先刷新，否则会丢数据", "否则返回默认值"),
    Row(r"[会會将將能][导導]致|[会會]造成|[会會]引[发發起]", "并发写入会导致死锁", "导出会话"),
    Row(r"必[须須]先|必[须須]在|不能(直接|用|使用|在)|不要|切勿|[请請]勿", "必须先关闭连接", "名称必须是字符串"),
    Row(r"[，,] ?([确確]保|保[证證])|(向[后後下前]|保持)(兼容|相容)", "先排序，确保结果稳定", "确保目录存在"),
    Row(r"故意|有意(?![义義思])|刻意|特意", "这里故意留空", "有意义的名称"),
    Row(r"(注意|重要|警告) ?[:：]", "注意：列表是共享的", "输出警告日志"),
)

# A long Chinese comment narrates as often as it explains, so its length counts only together with one of these.
CHINESE_HINTS = Rows(
    Row(r"可能|也[许許]|[无無]法|不能|不[会會]|必[须須]|不支持", "令牌可能过期", "可以为空"),
    Row(r"但|然而|即使|[虽雖]然|而不是|而非|[无無]需|不需要|不再", "用列表而不是集合", "是否需要"),
    Row(r"兼容|相容|[确確]保|保[证證]|[导導]致", "兼容旧数据", "确认订单"),
    Row(r"死[锁鎖]|[竞競][态態争爭]|泄[漏露]|崩[溃潰]|[丢丟]失", "存在竞态", "状态"),
)

JAPANESE = Rows(
    Row(r"ため(?!の|し|ら|息)|為[、に]", "端数が失われるため、最後に丸める", "表示するための関数"),
    Row(r"(?<!も)ので(?![はすきあ])|なぜなら|だから|ですから|理由は|理由 ?[:：]", "遅いので保存する", "同じものです"),
    Row(r"[るいた]から[、。]|せいで|したがって|従って、", "遅いから、保存する", "一覧から、選ぶ"),
    Row(r"ないよう|防[ぐぎげ止]|避け[るた、]|回避", "二重に請求しないようにする", "次のように表示する"),
    Row(
        r"ないと(?![きい])|なければ(なら|いけ)|てしまう|て[はも]いけない|てはならない",
        "待たないと失敗する",
        "値がないときは空",
    ),
    Row(r"あえて|敢えて|わざと|意図的", "あえて空にする", "意図を解析する"),
    Row(r"(注意?|重要|警告) ?[:：]", "注意：順序が大事", "警告を表示する"),
)

KOREAN = Rows(
    Row(
        r"때문|[으이하되있없않]므로|므로[ ,]|왜냐하면|따라서 |그래서|이유 ?:",
        "느리기 때문에 저장한다",
        "실패 이유를 기록",
    ),
    Row(r"[기을를] 위(해|하여|함)|않도록", "순서를 지키기 위해 복사", "표시를 위한 함수"),
    Row(r"방지|피하[기려]|막기|회피", "중복 결제 방지", "방법을 선택"),
    Row(
        r"그렇지 않으면.{0,40}(된다|됨|됩니다|발생|실패)|[하되]면 안 ?[되됨된돼]",
        "지우면 안 되고 수정하면 안 됨",
        "그렇지 않으면 기본값",
    ),
    Row(r"일부러|의도적", "의도적으로 비워 둠", "의도를 분석"),
    Row(r"(주의|중요|경고) ?:", "주의: 목록을 공유함", "경고 출력"),
)

SPANISH = phrases(
    Row(r"porque|ya que|puesto que|dado que|debido a|a causa de", "dos veces, porque falla", "ordena por fecha"),
    Row(
        r"para que|as[ií] que|por eso|por lo (que|tanto)|de (modo|forma|manera) que",
        "ordenado para que no cambie",
        "así es",
    ),
    Row(r"evita(r|ndo|mos)?|prevenir|previene|para (asegurar|garantizar)", "para evitar un bloqueo", "es inevitable"),
    Row(
        r"(si no|de lo contrario), [^.;]{0,60}(r[ií]an?|rá|falla|pierden?)", "si no, se pierde", "si no, devuelve cero"
    ),
    Row(r"a prop[oó]sito|intencional(mente)?|intencionadamente", "vacío a propósito", "el propósito del pago"),
    Row(r"(nota|importante|ojo|cuidado)(?=:)", "ojo: la lista se comparte", "guarda la nota"),
)

PORTUGUESE = phrases(
    Row(
        r"porque|pois|j[aá] que|visto que|uma vez que|devido (a|ao|à)s?|por causa d\w{1,2}",
        "duas vezes, pois falha",
        "depois salva",
    ),
    Row(
        r"para que|pra que|por isso|portanto|de (modo|forma) que|p(a?ra) n[aã]o",
        "ordenado para não mudar",
        "para cada linha",
    ),
    Row(r"evita(r|ndo|mos)?|previne|impede|p(a?ra) (garantir|impedir)", "evita cobrar duas vezes", "é inevitável"),
    Row(r"sen[aã]o,? (o|a|os|as|ele|ela)|sem (isso|isto)", "espera, senão o pedido some", "senão retorna zero"),
    Row(r"de prop[oó]sito|proposital(mente)?|intencional(mente)?", "vazio de propósito", "o propósito do pedido"),
    Row(r"(nota|importante|aten[cç][aã]o|cuidado)(?=:)", "atenção: a lista é partilhada", "salva a nota"),
)

FRENCH = phrases(
    Row(
        r"parce qu\w?|puisqu\w?|[àa] cause d\w{0,2}|en raison d\w{0,2}",
        "deux fois, parce que ça rate",
        "note la raison",
    ),
    Row(
        r"car (l[ea]?|les|ils?|elles?|on|ce?|ça|cela|cette|une?|des|chaque|nous|sinon)",
        "à la fin, car il arrondit",
        "the car park",
    ),
    Row(
        r"pour qu[e']\w*|afin (de|d|qu\w?)|donc|c'est pourquoi|de sorte qu\w?",
        "trié afin de comparer",
        "pour chaque ligne",
    ),
    Row(r"[ée]vit(er|e|ant)|emp[êe]cher?|pour (ne pas|garantir)", "pour éviter un blocage", "c'est inévitable"),
    Row(
        r"sinon,? (l[ea]?|les|ça|cela|chaque)|sans (quoi|cela|ça)",
        "attendre, sinon le lot est perdu",
        "sinon renvoie zéro",
    ),
    Row(r"exprès|volontairement|délibérément|intentionnellement", "vide exprès", "une expression"),
    Row(r"(attention|remarque|important)(?= :)", "attention : liste partagée", "attention weights"),
)

GERMAN = phrases(
    Row(r"weil|wegen|aufgrund|(?<=, )(da|denn)", "zweimal, weil es scheitert", "eine weile ist er da"),
    Row(r"damit|deshalb|deswegen|daher|darum|so ?dass", "sortiert, damit es stabil bleibt", "mit der summe"),
    Row(r"vermeide[nt]|verhinder[nt]|sicherzustellen", "um doppelte zu vermeiden", "unvermeidbar"),
    Row(
        r"(sonst|andernfalls) (\w+ ){0,6}(w[üu]rden?|geh(t|en)|schlägt|bricht|hängt)",
        "sonst geht es verloren",
        "sonst null",
    ),
    Row(r"d(arf|ürfen) (\w+ ){0,3}nicht|absichtlich|bewusst", "bewusst leer", "die absicht"),
    Row(r"(achtung|wichtig|hinweis|vorsicht)(?=:)", "achtung: geteilte liste", "zeigt den hinweis"),
)

RUSSIAN = phrases(
    Row(r"потому|так как|т\. ?к|поскольку|из-за|ведь", "дважды, так как шлюз спит", "так и есть"),
    Row(r"чтобы?|поэтому|следовательно", "сортируем, чтобы сравнить", "проверяем, что заказ есть"),
    Row(r"избе[жг]а\w+|предотвра\w+|защита от", "во избежание гонки", "добавить в избранное"),
    Row(
        r"иначе [^.;]{0,60}(будет|будут|бы|может|[её]тся|[яю]тся|[её]т|ит)",
        "иначе теряются копейки",
        "иначе возвращаем ноль",
    ),
    Row(r"намеренно|нарочно|специально|сознательно|нельзя", "намеренно пусто", "специальный тариф"),
    Row(r"(важно|внимание|примечание)(?=[:!])", "важно: список общий", "выводим примечание"),
)

IN_LATIN_LETTERS = (SPANISH, PORTUGUESE, FRENCH, GERMAN)
IN_OTHER_SCRIPTS = (CHINESE, JAPANESE, KOREAN, RUSSIAN)
