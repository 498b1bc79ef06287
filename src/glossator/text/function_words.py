"""Words that are grammar more than meaning."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ENGLISH = word_set("""
    a an the my your his its our their every each another no whose i you he she it we they who me
    him her us them this that these those will would can could may might must shall should ought
    cannot be am is are was were been being have has had having do does did
    hers ours yours theirs myself yourself himself herself itself ourselves yourselves themselves
    oneself whom what which whoever whatever whichever someone somebody something anyone anybody
    anything everyone everybody everything nobody nothing none some any all both either neither
    such other others more most less least much many few several
    about above across after against along amid among amongst around as at before behind below
    beneath beside besides between beyond by despite down during except for from in inside into of
    off on onto out outside over per since than through throughout till to toward towards under
    unlike until up upon versus via with within without
    and or but nor so yet if because although though while whilst whereas whether unless when
    whenever where wherever why how there here then not etc
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred thousand million billion trillion
""")

_OF_LANGUAGE = {
    "en": _ENGLISH,
    "es": word_set("""
        el la los las lo un una unos unas al del de a ante con contra desde en entre hacia hasta
        para por según sin sobre tras durante y e o u ni pero sino que porque aunque si como cuando
        donde mientras pues qué cómo cuál quién dónde quien quienes cual cuales cuyo cuya yo tú él
        ella ellos ellas ello nosotros vosotros usted ustedes me te se nos os le les mi mis tu tus
        su sus mí sí nuestro nuestra este esta esto estos estas ese esa eso esos esas aquel aquella
        no más menos muy tan ya también todo toda todos todas otro otra otros otras cada algo nada
        algún alguna algunos algunas es son era eran fue fueron sido sea está están estaba ha han
        he había habían hay
    """),
    "fr": word_set("""
        le la les l un une des du de d au aux à dans en par pour sur sous avec sans chez entre vers
        contre depuis pendant après avant et ou où ni mais donc car que qu qui quoi dont quand
        comme si lorsque puis jusqu je j tu il elle on nous vous ils elles me m te t se s moi toi
        lui leur leurs eux y mon ma mes ton ta tes son sa ses notre nos votre vos ce c cet cette
        ces cela ça celui celle ceux ne n pas plus très aussi tout toute tous toutes même autre
        chaque quel quelle quelque quelques rien là suis es est sommes êtes sont était étaient fut
        sera serait soit ai as a avons avez ont avait avais avaient eut aurait
    """),
    "it": word_set("""
        il lo la i gli le l un uno una di d a ad da in con su per tra fra del dello della dei degli
        delle dell al allo alla ai agli alle all dal dallo dalla dai dagli dalle dall nel nello
        nella nei negli nelle nell sul sullo sulla sui sugli sulle sull col coi senza dopo e ed o
        né ma che ch chi cui se perché come quando dove mentre poi io tu egli ella lui lei noi voi
        loro essi esso essa mi ti si ci vi ne me te sé s c mio mia tuo tua suo sua suoi sue nostro
        vostro questo questa questi queste quel quello quella quelli quelle quei quell quale ciò
        non più così anche già tutto tutta tutti tutte ogni altro altra altri qualche è sono sei
        era erano fu sia fosse sarebbe ho hai ha hanno aveva avevano ebbe
    """),
    "ru": word_set("""
        в во на с со к ко у о об от до из за по под над при про для без через перед между после и
        а но или да ни не нет же ж ли бы б что чтобы как когда если хотя потому так то ведь вот ну
        я ты он она оно мы вы они меня тебя его её ее нас вас их мне тебе ему ей нам вам им мной
        ним ней нём нем них него нее неё нему ними себя себе собой мой моя мои твой наш ваш свой
        своя свое своё свои своей своего своих свою своим этот эта это эти этого этой этом эту тот
        та те того том тем той кто чем чего который которая которое которые которого которой весь
        вся все всё всех всего всем сам такой какой там тут здесь где тоже только уже еще ещё даже
        был была было были будет есть
    """),
    "de": word_set("der die das den dem des ein eine einen und ist nicht mit von zu auf für sich"),
    "nl": word_set("de het een en van ik dat niet op voor zijn met aan naar"),
    "pt": word_set("o os as um uma do da dos das não em com para que é ao na"),
}
# No other language that is told apart from English has these.
ONLY_ENGLISH = word_set("the and that with this from they were which would she his you")


def function_words(language: str) -> frozenset[str]:
    return _OF_LANGUAGE.get(language, frozenset())
