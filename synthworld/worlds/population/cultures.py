"""Names by culture, commonest first. `native/Latin` gives a name in another script.

After a `+` come stems, and after a `*` endings. They combine into a long tail of rare names.
"""

from typing import NamedTuple


class Culture(NamedTuple):
    weight: int
    given: str
    family: str


CULTURES = {
    "english": Culture(
        14,
        "James Mary Robert Elizabeth Michael Jennifer William Sarah David Margaret Thomas "
        "Emily Richard Katherine Daniel Rebecca Christopher Susan Matthew Jessica Andrew "
        "Hannah Joseph Victoria Benjamin Charlotte Edward Abigail Samuel Olivia Nicholas "
        "Grace Anthony Amelia Stephen Lucy Patrick Eleanor Timothy Chloe Oliver Megan "
        "Henry Alice Gregory Naomi Owen Imogen Callum Freya Duncan Phoebe Rhys Tessa "
        "Wesley Harriet Miles Bridget Ewan Maeve",
        "Smith Jones Taylor Brown Williams Wilson Davies Evans Walker Wright Thompson "
        "Hughes Green Clarke Murphy O'Brien Campbell McDonald Stewart O'Connor Bennett "
        "Fletcher + Ash Black Brad Cal Craw Dun Fair Gar Hal Har Hol Kings Lang Mar New "
        "Oak Pem Rad Shel Stan Thorn Wake Whit Win * ford ley ton wood worth field well "
        "by more ridge brook man",
    ),
    "spanish": Culture(
        6,
        "José María Antonio Carmen Francisco Lucía Manuel Sofía Alejandro Isabel Jesús "
        "Dolores Andrés Inés Guillermo Rocío Joaquín Pilar Ramón Ximena Ignacio Verónica "
        "Tomás Begoña Sebastián Marisol Álvaro Noemí Iñigo Paloma",
        "García Rodríguez González Fernández López Martínez Sánchez Pérez Gómez Díaz "
        "Muñoz Álvarez Jiménez Ruiz Núñez Ibáñez Peña Ortega + Villa Monte Casa Torre "
        "Valde Fuente Campo Sierra Puente Vega * nueva verde mayor real blanca alta luna "
        "flor rey mar",
    ),
    "german": Culture(
        4,
        "Jürgen Anna Johannes Ursula Wolfgang Katharina Jörg Monika Matthias Käthe Lukas "
        "Sabine Günter Leonie Friedrich Birgit Björn Heike Sören Dörte Maximilian Annika "
        "Uwe Greta",
        "Müller Schmidt Schneider Fischer Weber Schäfer Köhler Weiß Krüger Schröder Jäger "
        "Böhm + Rosen Stein Grün Eich Linden Schön Wald Ober Neu Hoch Falken Mühl Birken "
        "Königs * berg mann bach feld hof thal meier bauer dorf hauser",
    ),
    "french": Culture(
        3,
        "Jean Marie François Hélène Stéphane Chloé René Amélie Benoît Cécile Jérôme Léa "
        "Théo Anaïs Noël Zoé Gaël Océane Loïc Maëlle Étienne Margaux Rémi Agnès",
        "Martin Bernard Dubois Lefèvre Moreau Girard Mercier Bélanger Côté Lemaître "
        "Ménard + Beau Mont Belle Roche Clair Château Long Grand Font Val * champ fort "
        "pré lieu mont val ville rive court bois",
    ),
    "turkish": Culture(
        2,
        "Mehmet Ayşe Mustafa Fatma Hüseyin Zeynep İbrahim Özlem Ömer Gül Çağlar Şule "
        "Barış Elif Uğur Tuğba Emre Gökçe Oğuz Derya",
        "Yılmaz Kaya Demir Şahin Çelik Yıldız Öztürk Aydın Doğan Kılıç + Ak Kara Öz Gün "
        "Er Boz Gök Ay Alt Can * taş soy kaya er dağ türk han el",
    ),
    "vietnamese": Culture(
        1,
        "Minh Linh Dũng Hương Tuấn Thảo Đức Ngọc Hùng Phương Quân Trâm Việt Hạnh Sơn Yến "
        "Khôi Quỳnh Bảo Diệp Thắng Nhung Phúc Uyên + Minh- Thanh- Kim- Bảo- Xuân- Gia- "
        "Hoài- Thu- * Anh Châu Hà Khánh Lâm Nam Tâm Vân An Long",
        "Nguyễn Trần Lê Phạm Hoàng Võ Đặng Bùi Đỗ Hồ Ngô Dương Lý Trịnh Đinh Lương Tạ Châu",
    ),
    "nigerian": Culture(
        3,
        "Chinedu Ngozi Oluwaseun Funmilayo Emeka Amara Babatunde Yetunde Ifeanyi Chioma "
        "Tunde Adaeze Segun Bisi Obinna Nneka Kayode Folake Uche Temitope",
        "Okafor Adeyemi Okonkwo Balogun Eze Nwosu Afolabi Obi Lawal Chukwu + Ade Ola Akin "
        "Ogun Oye Olu Omo Ayo * bayo wale yinka dele tunji sola kunle niyi bola femi",
    ),
    "ukrainian": Culture(
        3,
        "Олександр/Oleksandr Олена/Olena Андрій/Andrii Наталія/Nataliia Дмитро/Dmytro "
        "Ірина/Iryna Сергій/Serhii Оксана/Oksana Микола/Mykola Тетяна/Tetiana "
        "Богдан/Bohdan Юлія/Yuliia Тарас/Taras Катерина/Kateryna Василь/Vasyl "
        "Софія/Sofiia Остап/Ostap Дарина/Daryna Ярослав/Yaroslav Леся/Lesia",
        "Мельник/Melnyk Шевченко/Shevchenko Бойко/Boiko Коваль/Koval Мороз/Moroz "
        "Ткач/Tkach + Петр/Petr Іван/Ivan Бондар/Bondar Роман/Roman Павл/Pavl Марч/March "
        "Степан/Stepan Гаврил/Havryl Остап/Ostap Клим/Klym Данил/Danyl Федор/Fedor * "
        "енко/enko ук/uk чук/chuk ишин/yshyn ець/ets ович/ovych",
    ),
    "arabic": Culture(
        2,
        "محمد/Muhammad فاطمة/Fatima أحمد/Ahmad مريم/Maryam علي/Ali ليلى/Layla عمر/Umar "
        "نور/Nur يوسف/Yusuf سلمى/Salma خالد/Khalid هدى/Huda كريم/Karim رانيا/Rania "
        "طارق/Tariq ياسمين/Yasmin سامي/Sami دينا/Dina زياد/Ziad أمل/Amal",
        "حداد/Haddad خوري/Khoury منصور/Mansour صالح/Saleh نجار/Najjar حمدان/Hamdan "
        "عباس/Abbas ناصر/Nasser درويش/Darwish قاسم/Qasim صباغ/Sabbagh عزيز/Aziz "
        "شاهين/Shaheen حبيب/Habib بركات/Barakat سليمان/Suleiman فارس/Faris مراد/Murad "
        "زيدان/Zeidan عطار/Attar خليل/Khalil جابر/Jaber رشيد/Rashid يونس/Younis + أبو/Abu "
        "بن/Ben بو/Bou ال/Al * سالم/salem حسن/hassan زيد/zeid نصر/nasr جميل/jamil "
        "سعيد/said كامل/kamel عامر/amer هاشم/hashem طاهر/taher شريف/sharif ماجد/majed "
        "رزق/rizk حمد/hamad",
    ),
    "hindi": Culture(
        2,
        "राहुल/Rahul प्रिया/Priya अमित/Amit पूजा/Pooja विजय/Vijay अनीता/Anita "
        "अर्जुन/Arjun नेहा/Neha संजय/Sanjay कविता/Kavita रोहन/Rohan दीपा/Deepa मनोज/Manoj "
        "मीरा/Meera विक्रम/Vikram आशा/Asha किरण/Kiran सुनील/Sunil रेखा/Rekha निखिल/Nikhil",
        "शर्मा/Sharma सिंह/Singh कुमार/Kumar पटेल/Patel गुप्ता/Gupta यादव/Yadav "
        "वर्मा/Verma जोशी/Joshi मेहता/Mehta मिश्रा/Mishra चौहान/Chauhan अग्रवाल/Agarwal "
        "तिवारी/Tiwari कपूर/Kapoor सक्सेना/Saxena देसाई/Desai भाटिया/Bhatia पांडे/Pandey "
        "मल्होत्रा/Malhotra त्रिवेदी/Trivedi राठौर/Rathore दुबे/Dubey + पाटन/Patan "
        "सावर/Savar नागर/Nagar केल/Kel जाम/Jam राम/Ram देव/Dev धार/Dhar चंदन/Chandan "
        "मान/Man * कर/kar वाल/wal पुरी/puri गांवकर/gaonkar दास/das पाल/pal",
    ),
    "chinese": Culture(
        2,
        "伟/Wei 芳/Fang 秀英/Xiuying 敏/Min 静/Jing 强/Qiang 磊/Lei 军/Jun 艳/Yan "
        "勇/Yong 杰/Jie 娟/Juan 涛/Tao 超/Chao 子涵/Zihan 浩然/Haoran 欣怡/Xinyi "
        "宇轩/Yuxuan 建华/Jianhua 雨桐/Yutong 志明/Zhiming 晓梅/Xiaomei 俊豪/Junhao "
        "思远/Siyuan + 子/Zi 志/Zhi 晓/Xiao 文/Wen 嘉/Jia 海/Hai 春/Chun 丽/Li "
        "国/Guo 美/Mei 雪/Xue * 龙/long 玲/ling 平/ping 峰/feng 婷/ting 东/dong "
        "云/yun 辉/hui 清/qing 荣/rong",
        "王/Wang 李/Li 张/Zhang 刘/Liu 陈/Chen 杨/Yang 黄/Huang 赵/Zhao 吴/Wu "
        "周/Zhou 徐/Xu 孙/Sun 马/Ma 朱/Zhu 胡/Hu 郭/Guo 何/He 罗/Luo 郑/Zheng "
        "梁/Liang 谢/Xie 唐/Tang",
    ),
    "japanese": Culture(
        2,
        "翔太/Shota 陽子/Yoko 大輔/Daisuke 美咲/Misaki 健一/Kenichi さくら/Sakura "
        "拓也/Takuya 由美/Yumi 直樹/Naoki 愛子/Aiko 蓮/Ren 結衣/Yui 浩二/Koji "
        "千尋/Chihiro 悠斗/Yuto 真理/Mari 隆/Takashi ひなた/Hinata",
        "佐藤/Sato 鈴木/Suzuki 高橋/Takahashi 田中/Tanaka 伊藤/Ito 渡辺/Watanabe + "
        "山/Yama 中/Naka 松/Matsu 石/Ishi 西/Nishi 北/Kita 竹/Take 森/Mori "
        "藤/Fuji 岩/Iwa * 本/moto 村/mura 川/kawa 野/no 岡/oka 原/hara 井/i "
        "下/shita",
    ),
    "korean": Culture(
        1,
        "민준/Minjun 서연/Seoyeon 지훈/Jihun 지우/Jiu 현우/Hyeonu 수빈/Subin "
        "도윤/Doyun 은지/Eunji 성민/Seongmin 하은/Haeun 영수/Yeongsu 미경/Migyeong "
        "준호/Junho 유진/Yujin 태현/Taehyeon 혜진/Hyejin 동현/Donghyeon "
        "소영/Soyeong + 민/Min 지/Ji 수/Su 재/Jae 승/Seung 예/Ye 상/Sang 다/Da "
        "선/Seon 태/Tae * 희/hui 아/a 원/won 영/yeong 석/seok 환/hwan 혁/hyeok "
        "린/rin 규/gyu 솔/sol",
        "김/Kim 이/Lee 박/Park 최/Choi 정/Jung 강/Kang 조/Cho 윤/Yoon 장/Jang "
        "임/Lim 한/Han 오/Oh 서/Seo 신/Shin 권/Kwon 황/Hwang",
    ),
}

FAMILY_FIRST = ("vietnamese", "chinese", "japanese", "korean")
"""The cultures that write the family name before the given name."""

NICKNAMES = dict(
    pair.split("/")
    for pair in (  # noqa: SIM905
        "James/Jim Mary/Molly Robert/Bob Elizabeth/Liz Michael/Mike Jennifer/Jen William/Bill "
        "Sarah/Sally David/Dave Margaret/Peggy Thomas/Tom Emily/Em Richard/Rich Katherine/Kate "
        "Daniel/Dan Rebecca/Becky Christopher/Chris Susan/Sue Matthew/Matt Jessica/Jess "
        "Andrew/Andy Joseph/Joe Victoria/Vicky Benjamin/Ben Charlotte/Lottie Edward/Ted "
        "Abigail/Abby Samuel/Sam Olivia/Liv Nicholas/Nick Anthony/Tony Stephen/Steve Patrick/Pat "
        "Eleanor/Nell Timothy/Tim Henry/Harry Gregory/Greg José/Pepe Francisco/Paco Antonio/Toño "
        "Manuel/Manolo Dolores/Lola Jesús/Chuy Guillermo/Memo Ignacio/Nacho Alejandro/Álex "
        "Johannes/Hans Ursula/Uschi Katharina/Kathi Friedrich/Fritz Maximilian/Max Mustafa/Musti "
        "Oluwaseun/Seun Funmilayo/Funmi Temitope/Tope Олександр/Сашко Oleksandr/Sashko "
        "Катерина/Катя Kateryna/Katia Наталія/Наталка Nataliia/Natalka"
    ).split()
)
