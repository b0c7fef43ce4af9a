"""Comments in several languages, for tests to encode with Python's codecs."""

JAPANESE = "// 設定ファイルを読み込み、見つからない場合は既定の値を使う。\n// 再試行する。\n"
CHINESE = (
    "// 读取配置文件，如果找不到就使用默认的设置。\n// 连接失败的时候会重新尝试，然后返回错误。\n"
)
TRADITIONAL = (
    "// 讀取設定檔案，如果找不到就使用預設的設定。\n// 連線失敗的時候會重新嘗試，然後傳回錯誤。\n"
)
KOREAN = "// 설정 파일을 읽고, 없으면 기본값을 사용한다.\n// 연결에 실패하면 다시 시도한다.\n"
RUSSIAN = "// Читаем файл настроек, а если его нет, берём значения по умолчанию.\n// Повтор.\n"
GREEK = "// Διαβάζουμε το αρχείο ρυθμίσεων, αλλιώς παίρνουμε τις προεπιλεγμένες τιμές.\n"
POLISH = (
    "// Wczytaj ustawienia, a jeśli plik nie istnieje, użyj wartości domyślnych. Błąd połączenia.\n"
)
TURKISH = "// Ayar dosyası bulunamadığında öntanımlı değerler kullanılır. Bağlantı üç kez düştü.\n"
FRENCH = (
    "// Lit le fichier de réglages ; à défaut, les valeurs prédéfinies sont utilisées. Déjà prêt.\n"
)
