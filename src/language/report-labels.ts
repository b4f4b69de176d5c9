export interface Labels {
  sources: string;
  disagreements: string;
  gaps: string;
  unanswered: string;
  searchFailed: string;
  unread: string;
  tried: string;
  page: string;
  slide: string;
  sheet: string;
  row: string;
  chapter: string;
  open: string;
  weak: string;
  /** A template for the counts of pages read and of sentences cited and removed. It states how they were verified. */
  footer: string;
  /** The footer of a report that the word-overlap check verified: pages read, sentences checked, marked and removed. */
  overlapFooter: string;
  /** The number of unreadable sources, and the number omitted from the list. */
  unreadTotal: string;
}

const LABELS_BY_LANGUAGE: Record<string, string> = {
  en: "Sources|Where sources disagree|What could not be found|No evidence found|Search failed|Could not be read|Searched for|page|slide|sheet|row|chapter|Open in the source|weak support|Pages read: {}. Sentences checked against them: {}. Marked † for weak support: {}. Removed: {}.|{} in total, {} not listed",
  de: "Quellen|Wo sich die Quellen widersprechen|Was nicht gefunden wurde|Keine Belege gefunden|Suche fehlgeschlagen|Nicht lesbar|Gesucht wurde|Seite|Folie|Blatt|Zeile|Kapitel|In der Quelle öffnen|schwach belegt|Gelesene Seiten: {}. Daran geprüfte Sätze: {}. Mit † als schwach belegt markiert: {}. Entfernt: {}.|insgesamt {}, davon {} nicht aufgeführt",
  fr: "Sources|Désaccords entre les sources|Ce qui n’a pas été trouvé|Aucun élément trouvé|Échec de la recherche|Lecture impossible|Recherche effectuée|page|diapositive|feuille|ligne|chapitre|Ouvrir dans la source|peu étayé|Pages lues : {}. Phrases vérifiées : {}. Marquées † car peu étayées : {}. Supprimées : {}.|{} au total, dont {} hors liste",
  es: "Fuentes|Discrepancias entre las fuentes|Lo que no se encontró|Sin pruebas|Búsqueda fallida|No se pudo leer|Se buscó|página|diapositiva|hoja|fila|capítulo|Abrir en la fuente|respaldo débil|Páginas leídas: {}. Frases comprobadas: {}. Marcadas con † por respaldo débil: {}. Eliminadas: {}.|{} en total, {} sin listar",
  it: "Fonti|Dove le fonti divergono|Ciò che non è stato trovato|Nessun riscontro|Ricerca non riuscita|Impossibile leggere|Cercato|pagina|diapositiva|foglio|riga|capitolo|Apri nella fonte|riscontro debole|Pagine lette: {}. Frasi verificate: {}. Segnate con † per riscontro debole: {}. Rimosse: {}.|{} in totale, {} non in elenco",
  pt: "Fontes|Onde as fontes divergem|O que não foi encontrado|Sem evidências|A pesquisa falhou|Não foi possível ler|Pesquisado|página|slide|planilha|linha|capítulo|Abrir na fonte|apoio fraco|Páginas lidas: {}. Frases verificadas: {}. Marcadas com † por apoio fraco: {}. Removidas: {}.|{} no total, {} fora da lista",
  nl: "Bronnen|Waar bronnen elkaar tegenspreken|Wat niet is gevonden|Geen bewijs gevonden|Zoekopdracht mislukt|Niet leesbaar|Gezocht naar|pagina|dia|werkblad|rij|hoofdstuk|Openen in de bron|zwak onderbouwd|Gelezen pagina’s: {}. Gecontroleerde zinnen: {}. Met † gemarkeerd als zwak onderbouwd: {}. Verwijderd: {}.|{} in totaal, {} niet vermeld",
  pl: "Źródła|Rozbieżności między źródłami|Czego nie znaleziono|Nie znaleziono dowodów|Wyszukiwanie nie powiodło się|Nie udało się odczytać|Wyszukiwano|strona|slajd|arkusz|wiersz|rozdział|Otwórz w źródle|słabe potwierdzenie|Przeczytane strony: {}. Sprawdzone zdania: {}. Oznaczone † jako słabo potwierdzone: {}. Usunięte: {}.|łącznie {}, pominięto na liście {}",
  ru: "Источники|Расхождения между источниками|Что не удалось найти|Сведений не найдено|Поиск не удался|Не удалось прочитать|Запрос|стр.|слайд|лист|строка|глава|Открыть в источнике|слабое подтверждение|Прочитано страниц: {}. Проверено предложений: {}. Отмечено † как слабо подтверждённые: {}. Удалено: {}.|всего {}, не указано {}",
  zh: "来源|来源之间的分歧|未能找到的内容|未找到证据|搜索失败|无法读取|已搜索|页码|幻灯片|工作表|行|章节|在来源中打开|证据较弱|已阅读 {} 个页面，核对 {} 句，其中 {} 句证据较弱（标记为 †），删除 {} 句。|共 {} 个，其中 {} 个未列出",
  ja: "出典|出典間の相違|見つからなかった内容|根拠が見つかりません|検索に失敗|読み取り不可|検索語|ページ|スライド|シート|行|章|出典で開く|根拠が弱い|{} ページを読み、{} 文を照合しました。根拠が弱い文（†）は {} 文、削除は {} 文です。|全 {} 件、うち {} 件は省略",
  ko: "출처|출처 간 불일치|찾지 못한 내용|근거 없음|검색 실패|읽을 수 없음|검색어|쪽|슬라이드|시트|행|장|출처에서 열기|근거 약함|읽은 페이지: {}. 대조한 문장: {}. 근거가 약해 †로 표시: {}. 삭제: {}.|총 {}개, {}개 생략",
};

/** Each is true with and without the entailment model. The `--docs` reader recognizes a report by this text. */
export const FOOTERS_BY_LANGUAGE: Record<string, string> = {
  en: "Pages read: {}. Cited sentences: {}. Removed or replaced by a quotation: {}. Each cited sentence is its source’s own wording, or passed exact rules for figures, dates and names and an entailment model.",
  de: "Gelesene Seiten: {}. Belegte Sätze: {}. Entfernt oder durch ein Zitat ersetzt: {}. Jeder belegte Satz ist der Wortlaut seiner Quelle oder wurde mit exakten Regeln für Zahlen, Daten und Namen und mit einem Entailment-Modell geprüft.",
  fr: "Pages lues : {}. Phrases sourcées : {}. Supprimées ou remplacées par une citation : {}. Chaque phrase sourcée reprend les termes de sa source, ou a été validée par des règles exactes sur les chiffres, les dates et les noms et par un modèle d’inférence textuelle.",
  es: "Páginas leídas: {}. Frases con fuente: {}. Eliminadas o sustituidas por una cita: {}. Cada frase con fuente reproduce sus palabras, o superó reglas exactas de cifras, fechas y nombres y un modelo de inferencia textual.",
  it: "Pagine lette: {}. Frasi con fonte: {}. Rimosse o sostituite da una citazione: {}. Ogni frase con fonte ne riprende le parole, oppure ha superato regole esatte su cifre, date e nomi e un modello di inferenza testuale.",
  pt: "Páginas lidas: {}. Frases com fonte: {}. Removidas ou substituídas por uma citação: {}. Cada frase com fonte reproduz as palavras dela, ou passou por regras exatas de números, datas e nomes e por um modelo de inferência textual.",
  nl: "Gelezen pagina’s: {}. Zinnen met bron: {}. Verwijderd of vervangen door een citaat: {}. Elke zin met bron volgt de bron letterlijk, of is gecontroleerd met exacte regels voor getallen, datums en namen en met een entailmentmodel.",
  pl: "Przeczytane strony: {}. Zdania ze źródłem: {}. Usunięte lub zastąpione cytatem: {}. Każde zdanie ze źródłem powtarza jego słowa albo zostało sprawdzone ścisłymi regułami dla liczb, dat i nazw oraz modelem wynikania tekstowego.",
  ru: "Прочитано страниц: {}. Предложений со ссылкой: {}. Удалено или заменено цитатой: {}. Каждое предложение со ссылкой дословно повторяет источник либо проверено точными правилами для чисел, дат и имён и моделью логического следования.",
  zh: "已阅读 {} 个页面，{} 句附有引用，{} 句被删除或替换为引文。附有引用的句子均为来源原文，或已通过数字、日期和名称的精确规则及文本蕴含模型的核对。",
  ja: "{} ページを読みました。出典付きの文は {} 文、削除または引用に置き換えた文は {} 文です。出典付きの文は、出典の原文どおりか、数値・日付・名前の厳密な規則と含意関係認識モデルで照合済みです。",
  ko: "읽은 페이지: {}. 출처가 있는 문장: {}. 삭제 또는 인용문으로 대체: {}. 출처가 있는 문장은 원문 그대로이거나, 수치·날짜·이름에 대한 정확한 규칙과 함의 모델의 검사를 통과했습니다.",
};

const LABEL_KEYS = [
  "sources",
  "disagreements",
  "gaps",
  "unanswered",
  "searchFailed",
  "unread",
  "tried",
  "page",
  "slide",
  "sheet",
  "row",
  "chapter",
  "open",
  "weak",
  "overlapFooter",
  "unreadTotal",
];

export function getLabels(language = "en"): Labels {
  const labels = (LABELS_BY_LANGUAGE[language] ?? LABELS_BY_LANGUAGE.en ?? "").split("|");
  const footer = FOOTERS_BY_LANGUAGE[language] ?? FOOTERS_BY_LANGUAGE.en;
  return { ...Object.fromEntries(LABEL_KEYS.map((name, column) => [name, labels[column]])), footer } as Labels;
}
