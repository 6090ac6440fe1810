// Texts to click, each under the name of its label in locales/.
export default {
  exampleNews: "王小明在2024年5月参观了北京大学，约有68%的同学们都认识他。",
  exampleTricky:
    "这位研究生正在研究生命的起源。\n他很有才能，所以才能当上队长。\n他将来北京工作，将来也许留在那里。",
  exampleTraditional: "颱風過後，臺北捷運今天恢復正常營運，不少上班族仍選擇在家用筆記型電腦開會。",
  exampleMixed:
    "新款iPhone 15 Pro售价7,999元，支持Wi-Fi 6E和USB-C，详见https://example.com/specs 或写信到help@example.com😀",
  exampleAbstract:
    "本文提出一种基于卷积神经网络的医学图像分割方法。该方法在编码器中加入注意力机制，" +
    "并用迁移学习缓解标注数据不足的问题。\n在肺部CT图像上的实验表明，注意力机制提高了小病灶的分割精度，" +
    "卷积神经网络的推理速度也满足辅助诊断的需要。",
};
