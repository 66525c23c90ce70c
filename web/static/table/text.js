// The text of a live game's table.

import { textOf } from "../i18n/index.js";

export const { t, maybe, table } = textOf({
  // The move list
  notation: ["Notation", "记谱方式", "記譜方式"],
  "ply.unseen": ["unseen", "不可见", "不可見"],
  "ply.rolled": ["rolled {die}", "掷出 {die}", "擲出 {die}"],
  "ply.marked": ["{count} dead", "死子 {count} 枚", "死子 {count} 枚"],
  "ply.deployed": ["deployed", "布阵", "佈陣"],
  "ply.claimed": ["{move}, claim", "{move}，要求判和", "{move}，要求判和"],
  "action.pass": ["pass", "停一手", "虛手"],
  "junqi:action.pass": ["pass", "跳过", "跳過"],
  "action.roll": ["roll", "掷骰", "擲骰"],
  "action.random": ["random layout", "随机布阵", "隨機佈陣"],
  "action.swap": ["swap", "交换", "交換"],
  "action.add": ["add two", "再摆两子", "再擺兩子"],
  "action.offer": ["offer ten", "十打", "十打"],
  "action.stop": ["stop", "停止连吃", "停止連吃"],
  "action.claim": ["claim", "要求判和", "要求判和"],
  "shogi:action.claim": ["declare", "入玉宣言", "入玉宣言"],

  // Following the game
  commentary: ["What happened", "对局经过", "對局經過"],
  "behind.playing": [
    "Showing move {position} of {count}",
    "正在显示第 {position} 手，共 {count} 手",
    "正在顯示第 {position} 手，共 {count} 手",
  ],
  "behind.skip": ["Skip ahead", "跳到最新", "跳到最新"],
  "behind.looking": [
    "Looking back at move {position} of {count}",
    "正在回看第 {position} 手，共 {count} 手",
    "正在回看第 {position} 手，共 {count} 手",
  ],
  "behind.start": ["Looking back at the start", "正在回看开局局面", "正在回看開局局面"],
  "behind.boardOnly": [" (board only)", "（仅棋盘）", "（僅棋盤）"],
  "behind.missing": [
    "This page was not open at that move. You can see it once the game is over.",
    "走那一步时本页面未打开，对局结束后即可查看。",
    "走那一步時本頁面未開啟，對局結束後即可查看。",
  ],
  "behind.return": ["Back to the present", "回到当前局面", "回到目前局面"],
  "status.cutOff": [
    "No connection. This position may be out of date.",
    "连接中断，局面可能不是最新的。",
    "連線中斷，局面可能不是最新的。",
  ],
  "status.cutOffClock": [
    "No connection. This position may be out of date, and the clocks are still running.",
    "连接中断，局面可能不是最新的，棋钟仍在计时。",
    "連線中斷，局面可能不是最新的，棋鐘仍在計時。",
  ],
  "premove.dropped": [
    "Your premove is no longer legal, and was dropped.",
    "预走已不合规则，已取消。",
    "預走已不合規則，已取消。",
  ],

  // Resigning
  "resign.coins": [
    "Resigning costs you {amount} play coins, or less if either player has fewer.",
    "认输将输掉 {amount} 游戏币；若任一方余额不足，以较少的余额为限。",
    "認輸將輸掉 {amount} 遊戲幣；若任一方餘額不足，以較少的餘額為限。",
  ],

  // Around the table
  tournament: ["Tournament, round {round}", "比赛第 {round} 轮", "比賽第 {round} 輪"],
  "tournament.back": ["Back to the tournament", "返回比赛", "返回比賽"],
  "report.who": ["Whom do you want to report?", "要举报哪位棋手？", "要檢舉哪位棋手？"],
  "editor.open": ["Edit", "编辑局面", "編輯局面"],
});
